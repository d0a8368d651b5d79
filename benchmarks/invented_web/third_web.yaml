# A third invented web, written by a language model that had seen no prompt or tool of ours.
# It has the format of pages.yaml.
pages:
  https://www.oxmirewater.example/heritage/story:
    title: The story of the supply | Oxmire Water
    body: >-
      <nav><ul><li>Pay a bill<li><a href="/network/reservoirs">Reservoirs</a>
      <li><a href="/network/treatment">Treatment works</a><li>Report a leak</ul></nav>
      <p>Oxmire Water has piped drinking water to the Oxmire plain since 1874.</p>{filler}
      <h2>Crossing the gorge</h2>{filler}<p>The main is carried over the river by the Yarrowgill Aqueduct. The first
      drawings gave it 34 arches, but soft ground on the east bank meant that it was finished with 43. The
      Yarrowfoot Aqueduct, two miles downstream, has 16 arches.</p>{filler}
      <h2>Modern times</h2><p>Meters were first fitted in 1968, and the last lead main was lifted in 1999.</p>{filler}
      <footer>© 2025 Oxmire Water | Complaints | Careers | Privacy</footer>
  https://www.oxmirewater.example/network/reservoirs:
    title: Our reservoirs | Oxmire Water
    body: >-
      <nav><a href="/heritage/story">Our story</a> | <a href="/network/treatment">Treatment works</a> | Pay a bill</nav>
      <p>This is every reservoir we own. Swimming is not allowed in any of them.</p>
      <table><thead><tr><th>Reservoir<th>Completed<th>Dam height (m)<th>Greatest depth (m)<th>Area (ha)
      <th>Capacity (megalitres)</thead><tbody>
      <tr><td>Bittern Clough<td>1879<td>22<td>18<td>41<td>2,960
      <tr><td>Little Sedgecombe<td>1886<td>17<td>13<td>28<td>1,540
      <tr><td>Sedgecombe<td>1901<td>36<td>31<td>94<td>11,270
      <tr><td>Sedgecombe Head<td>1913<td>29<td>24<td>57<td>5,830
      <tr><td>Crookmere<td>1928<td>14<td>11<td>312<td>15,480
      <tr><td>Yarrowgill<td>1935<td>58<td>52<td>76<td>17,910
      <tr><td>Withy Hollow<td>1957<td>44<td>39<td>168<td>26,340
      <tr><td>Teasel Moss<td>1974<td>27<td>21<td>205<td>19,650
      <tr><td>Nettlebrink<td>1989<td>33<td>26<td>119<td>12,720</tbody></table>
      <footer>© 2025 Oxmire Water | Fishing permits | Privacy</footer>
  https://www.oxmirewater.example/network/treatment:
    title: Treatment works | Oxmire Water
    body: >-
      <nav><a href="/heritage/story">Our story</a> | <a href="/network/reservoirs">Reservoirs</a> | Pay a bill</nav>
      <p>Three works clean the water before it reaches your tap.</p>{filler}
      <h2>Dabchick Lane works</h2><p>Opened in 1931, it draws on Sedgecombe. Its sand filters came from
      Ferrowick Castings, and its pumps from Brindlecote Hydraulics.</p>
      <h2>Osier Bank works</h2><p>Opened in 1978, it draws on Teasel Moss. Its pumps came from Ferrowick Castings,
      and its ultraviolet lamps, added in 2012, from Brindlewick Systems.</p>
      <h2>Cressfold works</h2><p>Opened in 1996, it draws on Nettlebrink. Its ultraviolet lamps came from
      Halovent.</p>{filler}<footer>© 2025 Oxmire Water | Water hardness | Privacy</footer>
  https://tradegazetteer.example/firms/brindlewick-systems:
    title: Brindlewick Systems - Trade Gazetteer
    body: >-
      <nav>Firms | Sectors | Towns | Add a listing</nav><p>Brindlewick Systems makes disinfection equipment.</p>
      <table class="infobox"><tr><th>Founded<td>1983, in Lathersby<tr><th>Head office<td>Corvenstoke (since 2006)
      <tr><th>Factory<td>Emberlode<tr><th>Staff<td>465 (2024)</table>{filler}
      <p>It is often mistaken for <a href="/firms/brindlecote-hydraulics">Brindlecote Hydraulics</a>.</p>
      <footer>Trade Gazetteer | Correct this listing</footer>
  https://tradegazetteer.example/firms/brindlecote-hydraulics:
    title: Brindlecote Hydraulics - Trade Gazetteer
    body: >-
      <nav>Firms | Sectors | Towns | Add a listing</nav><p>Brindlecote Hydraulics makes pumps and sluice valves.</p>
      <table class="infobox"><tr><th>Founded<td>1892, in Gudgeon Cross<tr><th>Head office<td>Marlhithe (since 1950)
      <tr><th>Factory<td>Gudgeon Cross<tr><th>Staff<td>820 (2024)</table>{filler}
      <p>Its customers include Oxmire Water. See also <a href="/firms/brindlewick-systems">Brindlewick Systems</a>.</p>
      <footer>Trade Gazetteer | Correct this listing</footer>
  https://www.vellacombegarden.example/about:
    title: About Vellacombe Botanic Garden
    body: >-
      <header><nav><ul><li>Plan a visit<li><a href="/science/seed-bank">Seed bank</a><li>Events<li>Shop</ul></nav>
      </header><p>Vellacombe Botanic Garden covers a sheltered slope above the bay.</p>{filler}
      <h2>The grounds</h2><p>The lily pond was dug in 1908, on the site of a brickworks.</p>{filler}
      <p>Many guests never find the yew maze. A rose walk was once meant for that corner, and some guidebooks
      wrongly say that a bowling green lay there. In truth the hedges were planted straight over a disused
      velodrome, whose banking can still be felt underfoot.</p>{filler}
      <h2>Getting here</h2><ul><li>Bus 27 stops at the gate<li>The car park is in the old quarry</ul>
      <footer>Vellacombe Botanic Garden | Become a friend | Cookies</footer>
  https://www.vellacombegarden.example/science/seed-bank:
    title: Seed bank | Vellacombe Botanic Garden
    body: >-
      <nav>Plan a visit | <a href="/about">About</a> | Events | Shop</nav>
      <p>Our seed bank keeps wild plants safe in a frozen vault.</p>{filler}
      <table><caption>Holdings at the last count</caption>
      <tr><th>Family<th>Species<th>Samples<th>Threatened species<th>Germination (%)
      <tr><td>Bellflowers<td>86<td>341<td>19<td>78
      <tr><td>Daisies<td>412<td>1,906<td>57<td>84
      <tr><td>Grasses<td>368<td>2,473<td>22<td>91
      <tr><td>Heathers<td>74<td>268<td>31<td>62
      <tr><td>Mints<td>159<td>715<td>14<td>80
      <tr><td>Orchids<td>121<td>394<td>68<td>47
      <tr><td>Rushes<td>49<td>587<td>6<td>73
      <tr><td>Sedges<td>137<td>852<td>26<td>66
      <tr><td>Spurges<td>93<td>429<td>17<td>69</table>
      <footer>Vellacombe Botanic Garden | Request seed | Cookies</footer>
  https://gardenrambles.example/guides/vellacourt-garden:
    title: Vellacourt Garden - Garden Rambles
    body: >-
      <nav>Guides | Regions | Tea rooms | Subscribe</nav><p>Vellacourt Garden is a private garden, a day's drive
      from <a href="https://www.vellacombegarden.example/about">Vellacombe Botanic Garden</a>.</p>{filler}
      <p>Its beech maze stands on the site of a former tannery. A small seed store holds 240 samples of sedges.</p>
      {filler}<footer>Garden Rambles | Suggest a garden</footer>
  https://www.skirlsandskites.example/history:
    title: History of the Skirlsands Kite Festival
    body: >-
      <nav>This year | <a href="/results/2024">2024 results</a> | <a href="/results/2023">2023 results</a> | Camping</nav>
      <p>The Skirlsands Kite Festival takes over the beach every Whitsun weekend.</p>{filler}
      <h2>Early years</h2><p>The first meeting, in 1972, drew eleven teams.</p>{filler}
      <h2>Weather and other troubles</h2><p>A gale in 1987 flattened the marquees, though flying went on the next
      morning. In 1994 a dead calm held up the start until dusk. Only once have the skies stayed empty all
      weekend: in 2009 terns nested across the launching ground, and everyone was told to stay at home. They
      nested again in 2013, but by then a second field was ready.</p>{filler}
      <footer>Skirlsands Kite Festival | Stallholders | Tide times</footer>
  https://www.skirlsandskites.example/results/2023:
    title: Team results, 2023 | Skirlsands Kite Festival
    body: >-
      <nav>This year | <a href="/results/2024">2024 results</a> | <a href="/history">History</a> | Camping</nav>
      <p>Teams are listed in flying order. Each round is marked out of 100, and penalties are taken off the total.</p>
      <table><tr><th>Team<th>Precision<th>Ballet<th>Freestyle<th>Penalties<th>Total
      <tr><td>Marlhithe Streamers<td>81<td>74<td>69<td>4<td>220
      <tr><td>Emberlode Updraught<td>88<td>85<td>83<td>2<td>254
      <tr><td>Lathersby Loopers<td>64<td>79<td>72<td>11<td>204
      <tr><td>Oxmire Tailspin<td>76<td>92<td>70<td>9<td>229
      <tr><td>Corvenstoke Crosswind<td>93<td>80<td>77<td>5<td>245
      <tr><td>Vellacombe Bridles<td>70<td>66<td>90<td>0<td>226
      <tr><td>Skirlsands Spindrift<td>84<td>89<td>75<td>7<td>241
      <tr><td>Cressfold Tangle<td>58<td>71<td>63<td>3<td>189</table>
      <footer>Skirlsands Kite Festival | Query a score</footer>
  https://www.skirlsandskites.example/results/2024:
    title: Team results, 2024 | Skirlsands Kite Festival
    body: >-
      <nav>This year | <a href="/results/2023">2023 results</a> | <a href="/history">History</a> | Camping</nav>
      <p>Teams are listed in flying order. Each round is marked out of 100, and penalties are taken off the total.</p>
      <table><tr><th>Team<th>Precision<th>Ballet<th>Freestyle<th>Penalties<th>Total
      <tr><td>Skirlsands Spindrift<td>82<td>94<td>78<td>6<td>248
      <tr><td>Cressfold Tangle<td>67<td>68<td>71<td>12<td>194
      <tr><td>Corvenstoke Crosswind<td>90<td>86<td>84<td>1<td>259
      <tr><td>Oxmire Tailspin<td>73<td>87<td>65<td>3<td>222
      <tr><td>Emberlode Updraught<td>91<td>77<td>80<td>8<td>240
      <tr><td>Marlhithe Streamers<td>79<td>72<td>88<td>2<td>237
      <tr><td>Lathersby Loopers<td>69<td>83<td>74<td>5<td>221</table>
      <footer>Skirlsands Kite Festival | Query a score</footer>
  https://www.tumblecrate.example/awards:
    title: Board game awards | Tumblecrate Games Fair
    body: >-
      <nav>Tickets | Exhibitors | Awards | Floor plan</nav><p>The Tumblecrate Games Fair gives two awards a year.</p>
      <table><tr><th>Year<th>Brass Die (strategy game)<th>Felt Pouch (family game)<th>Games entered
      <tr><td>2016<td>Tollgates<td>Hedgehog Post<td>143
      <tr><td>2017<td>The Indigo Caravan<td>Wobbly Larder<td>171
      <tr><td>2018<td>Peat and Parchment<td>Socks Overboard<td>166
      <tr><td>2019<td>Lanterns of the Delta<td>Moles in the Marrows<td>208
      <tr><td>2020<td>Cartel of Bees<td>Puddle Derby<td>124
      <tr><td>2021<td>The Long Portage<td>Jam Tomorrow<td>187
      <tr><td>2022<td>Ledgers and Levees<td>Goose Traffic<td>235</table>
      <footer>Tumblecrate Games Fair | Enter a game | Terms</footer>
  https://boxlid.example/games/lanterns-of-the-delta:
    title: Lanterns of the Delta (2019) - Box Lid
    body: >-
      <nav>Games | Publishers | Forums | Log in</nav><p>A board game of trading by night between river villages.</p>
      <table class="infobox"><tr><th>Publisher<td>Crooked Easel<tr><th>Players<td>2 to 5
      <tr><th>Playing time<td>95 minutes</table>{filler}
      <h2>In the box</h2><ul><li>1 folding board<li>164 cards<li>72 tiles<li>45 wooden boats</ul>
      <p>The sequel is <a href="/games/lanterns-of-the-dunes">Lanterns of the Dunes</a>.</p>
      <footer>© Box Lid | Add a game</footer>
  https://boxlid.example/games/lanterns-of-the-dunes:
    title: Lanterns of the Dunes (2021) - Box Lid
    body: >-
      <nav>Games | Publishers | Forums | Log in</nav><p>A board game of trading by night between desert wells.</p>
      <table class="infobox"><tr><th>Publisher<td>Crooked Easel<tr><th>Players<td>1 to 4
      <tr><th>Playing time<td>70 minutes</table>{filler}
      <h2>In the box</h2><ul><li>2 folding boards<li>138 cards<li>96 tiles<li>32 wooden camels</ul>
      <p>It was entered at the Tumblecrate Games Fair, and follows
      <a href="/games/lanterns-of-the-delta">Lanterns of the Delta</a>.</p><footer>© Box Lid | Add a game</footer>
# Each article has its revisions, oldest first.
wikipedia:
  Corvenstoke Airport:
    "2012-03-18": >-
      <table class="infobox"><tr><th>Opened<td>1949<tr><th>Runway<td>1,650 m</table>
      <p>Corvenstoke Airport is a regional airport.</p>{filler}<h2>Services</h2>
      <p>Its largest airline is Pipit Air, and it has flights to 14 destinations.</p>
    "2016-09-06": >-
      <table class="infobox"><tr><th>Opened<td>1949<tr><th>Runway<td>1,980 m</table>
      <p>Corvenstoke Airport is a regional airport.</p>{filler}<h2>Services</h2>
      <p>Its largest airline is Pipit Air, and it has flights to 23 destinations.</p>
    "2019-11-25": >-
      <table class="infobox"><tr><th>Opened<td>1949<tr><th>Runway<td>1,980 m</table>
      <p>Corvenstoke Airport is a regional airport.</p>{filler}<h2>Services</h2>
      <p>Its largest airline is Cirrowing, and it has flights to 31 destinations.</p>
    "2023-06-12": >-
      <table class="infobox"><tr><th>Opened<td>1949<tr><th>Runway<td>2,310 m</table>
      <p>Corvenstoke Airport is a regional airport.</p>{filler}<h2>Services</h2>
      <p>Its largest airline is Cirrowing, and it has flights to 27 destinations.</p>
  Vellacombe Botanic Garden:
    "2013-01-30": >-
      <table class="infobox"><tr><th>Opened<td>1896<tr><th>Area<td>19 hectares</table>
      <p>Vellacombe Botanic Garden is a coastal garden.</p>{filler}<p>It is run by the borough.</p>
    "2017-08-15": >-
      <table class="infobox"><tr><th>Opened<td>1896<tr><th>Area<td>24 hectares</table>
      <p>Vellacombe Botanic Garden is a coastal garden with a maze.</p>{filler}<p>It is run by the borough.</p>
    "2022-04-04": >-
      <table class="infobox"><tr><th>Opened<td>1896<tr><th>Area<td>29 hectares</table>
      <p>Vellacombe Botanic Garden is a coastal garden with a maze and a seed bank.</p>{filler}
      <p>It is run by the Greenslope Trust.</p>
# Each video has its title, and then the lines of its transcript.
videos:
  Hd4nV8sLr2E:
    - A morning in the cheese caves at Mossgarth Creamery
    - Come on in, and mind your head on the way down.
    - There are about 3,000 wheels on these shelves.
    - The small ones by the door are washed in plain brine.
    - The big ones at the back are our Mossgarth Russet.
    - We used to wash those in stout, but it turned the rind bitter.
    - We tried cider for one summer as well.
    - These days they get elderflower wine, twice a week, and we would not go back.
    - They stay down here for eleven months, and then they go off to market.
