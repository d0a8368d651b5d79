# A fourth invented web, written by a language model that had seen no prompt or tool of ours.
# It has the format of second_web.yaml.
pages:
  https://www.brennockwater.example/heritage/yarrowdeep:
    title: The story of Yarrowdeep Reservoir | Brennock Water
    body: >-
      <nav>Your bill | Report a leak | <a href="/supply/reservoirs">Reservoirs</a> |
      <a href="/heritage/yarrowfoot">Yarrowfoot</a></nav>
      <p>Yarrowdeep Reservoir has supplied the towns of the Brennock plain for three generations.</p>{filler}
      <h2>Choosing the valley</h2><p>The first survey put the dam below Cold Ashling, whose 140 residents
      petitioned against it and won.</p>{filler}<p>The site finally chosen lay two miles upstream. Households from
      Nether Sallowby were rehoused at Sallowby Cross, and by the spring of 1953 the water had closed over their
      old roofs. Over Sallowby, higher on the slope, lost only its bridge. No other settlement was touched.</p>
      {filler}<h2>Today</h2><p>A footpath of 14 km circles the shore.</p>{filler}
      <footer>© 2025 Brennock Water | Careers | Cookies</footer>
  https://www.brennockwater.example/heritage/yarrowfoot:
    title: The story of Yarrowfoot Reservoir | Brennock Water
    body: >-
      <nav>Your bill | Report a leak | <a href="/supply/reservoirs">Reservoirs</a> |
      <a href="/heritage/yarrowdeep">Yarrowdeep</a></nav>
      <p>Yarrowfoot Reservoir is the older and smaller neighbour of Yarrowdeep Reservoir.</p>{filler}
      <p>The village of Tansy Hollow was flooded to make it. In a dry summer, visitors can still walk along the
      drowned main street.</p>{filler}<footer>© 2025 Brennock Water | Careers | Cookies</footer>
  https://www.brennockwater.example/supply/reservoirs:
    title: Our reservoirs | Brennock Water
    body: >-
      <nav>Your bill | Report a leak | <a href="/heritage/yarrowdeep">Yarrowdeep</a> |
      <a href="/heritage/yarrowfoot">Yarrowfoot</a></nav>
      <p>We look after eleven reservoirs. Capacities are in megalitres (Ml), as measured at the latest survey.</p>
      <table><thead><tr><th>Reservoir<th>Completed<th>Dam type<th>Dam height (m)<th>Capacity (Ml)<th>Area (ha)
      </thead><tbody>
      <tr><td>Blackwhin<td>1968<td>Concrete<td>61<td>38,400<td>212
      <tr><td>Curlew Moss<td>1889<td>Earth<td>19<td>2,960<td>58
      <tr><td>Eskerlin<td>1976<td>Earth<td>44<td>52,700<td>431
      <tr><td>Gannel Clough<td>1931<td>Earth<td>47<td>11,850<td>96
      <tr><td>High Pellick<td>1907<td>Masonry<td>33<td>6,470<td>71
      <tr><td>Low Pellick<td>1912<td>Masonry<td>28<td>7,640<td>103
      <tr><td>Merrowdale<td>1983<td>Rockfill<td>56<td>29,100<td>187
      <tr><td>Rushy Fold<td>1874<td>Earth<td>14<td>1,230<td>32
      <tr><td>Stintwater<td>1959<td>Earth<td>39<td>17,320<td>164
      <tr><td>Yarrowdeep<td>1952<td>Concrete<td>52<td>44,900<td>305
      <tr><td>Yarrowfoot<td>1898<td>Earth<td>26<td>5,080<td>84</tbody></table>
      <footer>© 2025 Brennock Water | This week's levels | Cookies</footer>
  https://tightlines.example/waters/high-pellick:
    title: Fishing at High Pellick Reservoir - Tight Lines
    body: >-
      <nav>Waters | Permits | Forum</nav><p>High Pellick is a quiet trout water, just above Low Pellick.</p>{filler}
      <p>It holds 6,470 megalitres, and its dam feels like the tallest in the district when you carry a boat up it.
      The big earth dam at Eskerlin has easier parking.</p>{filler}<footer>Tight Lines | Add a catch</footer>
  https://www.longdrift.example/about:
    title: About the Ozzlewick Fen Long Drift
    body: >-
      <header><nav>Enter | <a href="/results">Results</a> | <a href="/register">Balloon register</a></nav></header>
      <p>The Ozzlewick Fen Long Drift is a race for gas balloons. Whoever lands farthest from the start wins.</p>
      {filler}<h2>The early years</h2><p>The first race, in 1962, drew nine balloons, and all of them took off.</p>
      {filler}<h2>Weather</h2><p>The race of 1987 is remembered for its gale. Of 41 crews on the entry list, 34
      reached the field and 29 began to fill their envelopes. Only 23 had left the ground when the marshals
      closed the launch for good, and 17 of those stayed up through the night. In 1978 fog held 26 crews on the
      field for two days.</p>{filler}<footer>Long Drift Committee | Safety | Sponsors</footer>
  https://www.longdrift.example/results:
    title: Results | Ozzlewick Fen Long Drift
    body: >-
      <nav>Enter | <a href="/about">About</a> | <a href="/register">Balloon register</a></nav>
      <p>These are the races since the rules were last revised. Distances and times are those of the winner.</p>
      <table><tr><th>Year<th>Winner<th>Runner-up<th>Distance (km)<th>Hours aloft<th>Starters
      <tr><td>2012<td>Idle Thimble<td>Marmalade Moon<td>1,084<td>51.5<td>18
      <tr><td>2013<td>Spare Pillow<td>Idle Thimble<td>763<td>66.0<td>21
      <tr><td>2014<td>Marmalade Moon<td>Loose Button<td>1,392<td>58.5<td>19
      <tr><td>2015<td>Loose Button<td>Dandelion Post<td>918<td>43.0<td>24
      <tr><td>2016<td>Dandelion Post II<td>Spare Pillow<td>1,247<td>62.5<td>22
      <tr><td>2017<td>Tall Order<td>Dandelion Post II<td>1,516<td>55.0<td>20
      <tr><td>2018<td>Idle Thimble<td>Tall Order<td>689<td>37.5<td>27
      <tr><td>2019<td>Vagrant Plum<td>Loose Button<td>1,173<td>71.5<td>25
      <tr><td>2021<td>Tall Order<td>Vagrant Plum<td>1,461<td>69.0<td>16
      <tr><td>2022<td>Marmalade Moon<td>Idle Thimble<td>1,035<td>48.0<td>23</table>
      <footer>Long Drift Committee | Safety | Sponsors</footer>
  https://www.longdrift.example/register:
    title: Balloon register | Ozzlewick Fen Long Drift
    body: >-
      <nav>Enter | <a href="/about">About</a> | <a href="/results">Results</a></nav>
      <p>Every balloon must be on the register before it may race. These are the best known.</p>{filler}
      <dl><dt>Dandelion Post<dd>Made in 1999 by Highseam Fabrics. Retired after the 2015 season.
      <dt>Dandelion Post II<dd>Made in 2016 by Wicker Cloud Works, for the same club.
      <dt>Idle Thimble<dd>Made in 2008 by Highseam Fabrics.
      <dt>Loose Button<dd>Made in 2011 by Tethered Oak.
      <dt>Marmalade Moon<dd>Made in 2005 by Tethered Oak, with a basket from Wicker Cloud Works.
      <dt>Spare Pillow<dd>Made in 2010 by Northlift.
      <dt>Tall Order<dd>Made in 2014 by Northlift.
      <dt>Vagrant Plum<dd>Made in 2018 by Highseam Fabrics.</dl>{filler}
      <footer>Long Drift Committee | Safety | Sponsors</footer>
  https://aloftweekly.example/features/short-drift:
    title: The Ozzlewick Fen Short Drift at fifty - Aloft Weekly
    body: >-
      <nav>News | Features | Classifieds</nav><p>The Short Drift is the hot-air cousin of the Long Drift.</p>{filler}
      <p>In 1987, a month after the gale that spoiled the gas race, 38 balloons took off in perfect calm. The
      2016 winner, Pocket Comet, was built by Northlift.</p>{filler}<footer>Aloft Weekly | Subscribe</footer>
  https://quoinyard.example/typefaces/marlinspur-antique:
    title: Marlinspur Antique | Quoinyard Type Foundry
    body: >-
      <nav>Typefaces | Licences | <a href="/typefaces/marlinspur-grotesque">Marlinspur Grotesque</a> | Basket</nav>
      <p>Marlinspur Antique is a sturdy serif typeface for long reading, in six weights.</p>{filler}
      <h2>Design notes</h2>{filler}<p>The drawings of 1996 are all labelled Capstan, and we used no other name in
      the studio until a month before release, when we learned that a rival had registered it. Bowsprit was
      suggested and dropped the same afternoon. The italic, once sold apart as Spindrift, joined in 2003.</p>
      {filler}<h2>In use</h2><p>It was commissioned by the Tollmouth Evening Packet, and later adopted by the
      Tollmouth Morning Post.</p><footer>Quoinyard Type Foundry | Trial fonts | Contact</footer>
  https://quoinyard.example/typefaces/marlinspur-grotesque:
    title: Marlinspur Grotesque | Quoinyard Type Foundry
    body: >-
      <nav>Typefaces | Licences | <a href="/typefaces/marlinspur-antique">Marlinspur Antique</a> | Basket</nav>
      <p>Marlinspur Grotesque is the sans-serif companion of Marlinspur Antique, in nine weights.</p>{filler}
      <p>Its working title was Windlass. It was drawn in 2009 for the Tollmouth Weekly Courier.</p>{filler}
      <footer>Quoinyard Type Foundry | Trial fonts | Contact</footer>
  https://pressindex.example/towns/tollmouth:
    title: Newspapers of Tollmouth - Press Index
    body: >-
      <nav>Towns | Titles | Microfilm | Help</nav><p>Tollmouth has had four newspapers of its own.</p>{filler}
      <h2>Tollmouth Morning Post</h2><p>First issued in 1841, it went online only in 2019.</p>
      <h2>Tollmouth Evening Packet</h2><p>It first appeared in 1883, became a tabloid in 1997, and has kept the same
      title throughout. Its archive from 1902 onwards is on microfilm.</p>
      <h2>Tollmouth Evening Star</h2><p>Launched in 1888 to compete with the Packet, it closed in 1931.</p>
      <h2>Tollmouth Weekly Courier</h2><p>A free paper, it began in 1974.</p>{filler}
      <footer>Press Index | Suggest a correction</footer>
  https://www.polarservice.example/stations/cape-ombrel:
    title: Cape Ombrel Station | Austral Polar Service
    body: >-
      <nav>Stations | <a href="/fleet">Fleet</a> | <a href="/stations/ombrel-ridge">Ombrel Ridge</a> | Jobs</nav>
      <p>Cape Ombrel Station is our largest base, and is staffed all year round.</p>
      <table class="infobox"><tr><th>Opened<td>1971<tr><th>Summer staff<td>64<tr><th>Winter staff<td>15
      <tr><th>Supply ship<td>Steadfast Petrel</table>{filler}<h2>Science</h2>{filler}
      <p>The drilling camp behind the station was meant to bring up 3,000 metres of ice. It passed 1,850 metres in
      its second summer, but the head jammed for good in 2009 at 2,316 metres, some 410 short of the rock. No
      hole there has gone further.</p>{filler}<footer>Austral Polar Service | Webcams | Media</footer>
  https://www.polarservice.example/stations/ombrel-ridge:
    title: Ombrel Ridge Station | Austral Polar Service
    body: >-
      <nav>Stations | <a href="/fleet">Fleet</a> | <a href="/stations/cape-ombrel">Cape Ombrel</a> | Jobs</nav>
      <p>Ombrel Ridge Station is a summer base, 190 km along the coast from Cape Ombrel.</p>
      <table class="infobox"><tr><th>Opened<td>1994<tr><th>Summer staff<td>22
      <tr><th>Supply ship<td>Steadfast Skua</table>{filler}
      <p>Its deepest ice core, finished in 2014, reached a depth of 2,631 metres.</p>{filler}
      <footer>Austral Polar Service | Webcams | Media</footer>
  https://www.polarservice.example/fleet:
    title: Our fleet | Austral Polar Service
    body: >-
      <nav>Stations | Fleet | Jobs</nav><p>Three ships carry our people, fuel and food.</p>{filler}
      <h2>Steadfast Skua</h2><p>She was launched in 1998 as the Boreal Merchant, and we bought her in 2006.</p>
      <h2>Steadfast Petrel</h2><p>She left the slip in 2001 as the Gulf Lantern, traded from 2007 as the Ice
      Courier, and took her present name on joining us in 2013.</p>
      <h2>Steadfast Prion</h2><p>Our survey ship was built for us in 2020.</p>{filler}
      <footer>Austral Polar Service | Webcams | Media</footer>
  https://hethermarshpears.example/our-story:
    title: Our story | Hethermarsh Pear Collection
    body: >-
      <nav>Visit | <a href="/harvest/2024">Harvest 2024</a> | <a href="/harvest/2023">Harvest 2023</a></nav>
      <p>The Hethermarsh Pear Collection keeps old varieties of pear alive on twelve hectares.</p>{filler}
      <h2>Looking after the trees</h2>{filler}<p>We have not mown between the rows since 2011. Sheep were tried
      first, but they stripped the bark, and the ponies that followed churned the ground to mud. Since 2016 the job
      has belonged to a flock of geese. The goats by the gate are only there for the children, and the ducks
      see to the slugs in the nursery.</p>{filler}<footer>Hethermarsh Pear Collection | Adopt a tree</footer>
  https://hethermarshpears.example/harvest/2024:
    title: Harvest report 2024 | Hethermarsh Pear Collection
    body: >-
      <nav>Visit | <a href="/our-story">Our story</a> | <a href="/harvest/2023">Harvest 2023</a></nav>
      <p>A mild spring gave us a heavy crop. These are the varieties that we pick for sale.</p>
      <table><tr><th>Variety<th>Trees<th>First picked<th>Picked (kg)<th>Sold (kg)
      <tr><td>Tawny Gourd<td>14<td>9 September<td>712<td>655<tr><td>Candle End<td>9<td>21 August<td>388<td>340
      <tr><td>Early Muddle<td>11<td>6 August<td>467<td>402<tr><td>Fen Russet<td>18<td>30 September<td>934<td>871
      <tr><td>Green Dumpling<td>7<td>16 September<td>291<td>260<tr><td>Late Muddle<td>12<td>14 October<td>603<td>548
      <tr><td>Winter Knuckle<td>16<td>28 October<td>845<td>719</table>
      <footer>Hethermarsh Pear Collection | Adopt a tree</footer>
  https://hethermarshpears.example/harvest/2023:
    title: Harvest report 2023 | Hethermarsh Pear Collection
    body: >-
      <nav>Visit | <a href="/our-story">Our story</a> | <a href="/harvest/2024">Harvest 2024</a></nav>
      <p>A late frost thinned the blossom. These are the varieties that we pick for sale.</p>
      <table><tr><th>Variety<th>Trees<th>First picked<th>Picked (kg)<th>Sold (kg)
      <tr><td>Tawny Gourd<td>14<td>15 September<td>526<td>481<tr><td>Candle End<td>9<td>27 August<td>204<td>177
      <tr><td>Early Muddle<td>11<td>12 August<td>319<td>286<tr><td>Fen Russet<td>18<td>4 October<td>688<td>630
      <tr><td>Green Dumpling<td>7<td>22 September<td>175<td>149<tr><td>Late Muddle<td>12<td>19 October<td>437<td>394
      <tr><td>Winter Knuckle<td>15<td>2 November<td>701<td>612</table>
      <footer>Hethermarsh Pear Collection | Adopt a tree</footer>
# Each article has its revisions, oldest first.
wikipedia:
  Tollmouth Carillon:
    "2010-03-18": >-
      <p>The Tollmouth Carillon hangs in the tower of the Corn Exchange.</p>{filler}<h2>Bells</h2>
      <p>Built with 23 bells, it now has 35.</p>
    "2016-09-05": >-
      <p>The Tollmouth Carillon hangs in the tower of the Corn Exchange.</p>{filler}<h2>Bells</h2>
      <p>Built with 23 bells, it now has 43. An appeal aims to bring the number to 49.</p>
    "2019-08-26": >-
      <p>The Tollmouth Carillon hangs in the tower of the Corn Exchange.</p>{filler}<h2>Bells</h2>
      <p>Built with 23 bells, it now has 47.</p>
    "2023-12-02": >-
      <p>The Tollmouth Carillon hangs in the tower of the Corn Exchange.</p>{filler}<h2>Bells</h2>
      <p>Built with 23 bells, it now has 52.</p>
  Austral Polar Service:
    "2009-11-30": >-
      <table class="infobox"><tr><th>Formed<td>1966<tr><th>Headquarters<td>Tollmouth
      <tr><th>Home port<td>Sleet Haven</table><p>The Austral Polar Service runs research stations.</p>{filler}
    "2013-06-17": >-
      <table class="infobox"><tr><th>Formed<td>1966<tr><th>Headquarters<td>Wendlebarrow
      <tr><th>Home port<td>Sleet Haven</table><p>The Austral Polar Service runs research stations.</p>{filler}
    "2021-04-08": >-
      <table class="infobox"><tr><th>Formed<td>1966<tr><th>Headquarters<td>Carrowgate
      <tr><th>Home port<td>Tollmouth</table><p>The Austral Polar Service runs research stations.</p>{filler}
# Each video has its title, and then the lines of its transcript.
videos:
  Hn4Rb8vTq2E:
    - Making perry at the Hethermarsh Pear Collection
    - Welcome to the press house, on the busiest day of our year.
    - This fruit has been softening in the loft for ten days.
    - We mill it first, and leave the pulp to stand overnight.
    - Then we build a stack of cloths, twelve layers high, and wind down the screw.
    - The juice ferments in these steel tanks for about five months.
    - After that it goes into oak, and the old recipe book says to leave it there for six weeks.
    - We found that was not enough, so we give it eleven.
    - Then it has three more weeks in the bottle before it reaches the shop.
    - Come and try some in the summer.
