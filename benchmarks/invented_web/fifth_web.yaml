# An invented web, written by a language model that had seen no prompt or tool of ours.
# It has the format of second_web.yaml.
pages:
  https://www.sedgewatercanal.example/heritage/story:
    title: The story of the canal | Sedgewater Canal Trust
    body: >-
      <nav><ul><li><a href="/heritage/story">Our story</a><li><a href="/boating/locks">Locks</a>
      <li><a href="/heritage/reservoirs">Reservoirs</a><li>Donate</ul></nav>
      <p>The Sedgewater Canal runs from Oxlode Basin over the hills to Brindlecombe.</p>{filler}
      <h2>Digging the cut</h2><p>Work began in 1794, and the first cargo went through in 1803.</p>{filler}
      <p>The boldest work is the Yarrowdene Aqueduct. The drawings showed 23 arches, but an embankment replaced
      the northern four, and it was finished with 19. The smaller Yarrowfoot Aqueduct has 7.</p>{filler}
      <h2>Decline and rescue</h2><p>Coal traffic ended in 1931. The last paying load of any kind, 28 tons of
      roofing slate, was carried in 1948, though the canal was not formally closed until 1956. It reopened to
      pleasure boats in 1997, when a token load of barley led the parade.</p>{filler}
      <footer>© 2025 Sedgewater Canal Trust | Licences | Stoppages | Privacy</footer>
  https://www.sedgewatercanal.example/boating/locks:
    title: Locks | Sedgewater Canal Trust
    body: >-
      <nav><a href="/heritage/story">Our story</a> | <a href="/heritage/reservoirs">Reservoirs</a> | Donate</nav>
      <p>These are all our locks, in order from Oxlode Basin. Please close the gates behind you.</p>
      <table><thead><tr><th>No.<th>Lock<th>Distance (km)<th>Rise (m)<th>Length (m)<th>Gates renewed</thead><tbody>
      <tr><td>1<td>Oxlode Bottom<td>0.3<td>2.15<td>22.6<td>2011
      <tr><td>2<td>Oxlode Top<td>0.9<td>2.40<td>22.4<td>2019
      <tr><td>3<td>Teasel Mill<td>4.7<td>3.62<td>21.9<td>2006
      <tr><td>4<td>Teasel Bridge<td>5.5<td>1.88<td>22.1<td>2014
      <tr><td>5<td>Yarrowfoot Deep<td>11.2<td>3.79<td>21.8<td>2021
      <tr><td>6<td>Limekiln<td>16.8<td>2.93<td>22.0<td>2003
      <tr><td>7<td>Withy Hollow<td>19.4<td>3.97<td>21.7<td>2016
      <tr><td>8<td>Withy Green<td>20.1<td>3.05<td>22.3<td>2009
      <tr><td>9<td>Cold Harrow<td>26.6<td>3.84<td>21.9<td>2023
      <tr><td>10<td>Brindlecombe Stop<td>33.0<td>0.20<td>24.5<td>1996</tbody></table>
      <footer>© 2025 Sedgewater Canal Trust | Licences | Stoppages | Privacy</footer>
  https://www.sedgewatercanal.example/heritage/reservoirs:
    title: Reservoirs and pumps | Sedgewater Canal Trust
    body: >-
      <nav><a href="/heritage/story">Our story</a> | <a href="/boating/locks">Locks</a> | Donate</nav>
      <p>Every boat that passes takes water with it, and three reservoirs make up the loss.</p>{filler}
      <h2>Harrow Pool</h2><p>Our oldest reservoir dates from 1801. It feeds the canal by gravity alone.</p>
      <h2>Great Snipe Water</h2><p>Added in 1838, it lies below the canal. Its beam engine was ordered from
      Culverden Iron Company, but that order fell through, and Culverhay Iron Works supplied it.</p>
      <h2>Little Snipe Water</h2><p>Added in 1852, it has a smaller engine by Culverden Iron Company.</p>{filler}
      <footer>© 2025 Sedgewater Canal Trust | Angling | Privacy</footer>
  https://worksindex.example/firms/culverhay-iron-works:
    title: Culverhay Iron Works - Works Index
    body: >-
      <nav>Home | Firms | Trades | Towns</nav><p>Culverhay Iron Works made beam engines, cranes and boilers.</p>
      <table class="infobox"><tr><th>Founded<td>1812<tr><th>Based in<td>Smeltham<tr><th>Closed<td>1927
      <tr><th>Peak workforce<td>740 (1889)</table>{filler}
      <p>Its boiler shop was sold in 1904. It is often mistaken for
      <a href="/firms/culverden-iron-company">Culverden Iron Company</a>.</p>
      <footer>Works Index | Suggest a correction</footer>
  https://worksindex.example/firms/culverden-iron-company:
    title: Culverden Iron Company - Works Index
    body: >-
      <nav>Home | Firms | Trades | Towns</nav><p>Culverden Iron Company made pumping engines for canals and mines.</p>
      <table class="infobox"><tr><th>Founded<td>1821<tr><th>Based in<td>Nether Smeltham<tr><th>Closed<td>1913
      <tr><th>Peak workforce<td>515 (1874)</table>{filler}
      <p>See also <a href="/firms/culverhay-iron-works">Culverhay Iron Works</a>.</p>
      <footer>Works Index | Suggest a correction</footer>
  https://www.mistlecombegarden.example/about:
    title: About us | Mistlecombe Botanic Garden
    body: >-
      <header><nav><ul><li>Tickets<li><a href="/visit/houses">Glasshouses</a><li>About<li>Shop</ul></nav></header>
      <p>Mistlecombe Botanic Garden covers 46 hectares above the town of Brindlecombe.</p>{filler}
      <h2>Science</h2>{filler}<p>Our seed bank opened in 1978 with 1,450 species. It now keeps 21,900 packets from
      8,365 species. The herbarium upstairs has pressed specimens of 12,740 species.</p>{filler}
      <h2>Hard times</h2><p>The frost of 1963 killed 212 of our trees. Worse came with the gale of 1991: a first
      count put the loss at 300, but the final survey found that 436 had been blown down. We planted 1,050 saplings
      the next spring.</p>{filler}<footer>Friends of the Garden | Weddings | Cookies</footer>
  https://www.mistlecombegarden.example/visit/houses:
    title: Glasshouses | Mistlecombe Botanic Garden
    body: >-
      <nav>Tickets | Glasshouses | <a href="/about">About</a> | Shop</nav>
      <p>The glasshouses close half an hour before the garden does.</p>{filler}
      <table><tr><th>House<th>Built<th>Floor area (m²)<th>Height (m)<th>Night minimum (°C)<th>Species
      <tr><td>Palm House<td>1871<td>1,640<td>18.5<td>19<td>510
      <tr><td>Old Fern House<td>1884<td>385<td>7.2<td>9<td>164
      <tr><td>Lily House<td>1902<td>290<td>6.0<td>23<td>72
      <tr><td>Orchid House<td>1929<td>445<td>5.4<td>17<td>930
      <tr><td>Desert House<td>1966<td>810<td>8.1<td>7<td>688
      <tr><td>New Fern House<td>1994<td>572<td>9.6<td>12<td>247
      <tr><td>Alpine House<td>2007<td>215<td>4.8<td>1<td>395
      <tr><td>Cloud Forest House<td>2018<td>1,125<td>14.0<td>13<td>602</table>
      <footer>Friends of the Garden | Accessibility | Cookies</footer>
  https://gardenrambles.example/gardens/mistleford-botanic-garden:
    title: Mistleford Botanic Garden - Garden Rambles
    body: >-
      <nav>Gardens | Regions | Tea rooms | Sign in</nav><p>A small town garden, no relation of
      <a href="https://www.mistlecombegarden.example/about">Mistlecombe Botanic Garden</a>.</p>
      <table class="infobox"><tr><th>Opened<td>1908<tr><th>Area<td>11 hectares<tr><th>Fern House<td>527 m²
      <tr><th>Seed bank<td>2,980 species</table>{filler}<p>The storm of 1991 felled 158 trees here.</p>
      <footer>© Garden Rambles | Advertise</footer>
  https://www.skerrowwind.example/about:
    title: Who we are | Skerrow Wind Cooperative
    body: >-
      <nav>Join | <a href="/sites">Our sites</a> | <a href="/output">Output</a> | About</nav>
      <p>Skerrow Wind Cooperative is owned by 3,140 households.</p>{filler}<h2>How we began</h2>{filler}
      <p>The founders thought of calling it Skerrow Gale Power, but registered it in 1999 as Northlight Mutual.
      It became Skerrow Renewables in 2006, and took its present name in 2013.</p>{filler}
      <h2>Sharing the surplus</h2><p>A tenth of our profit goes to the Warm Hearth Fund.</p>{filler}
      <footer>Skerrow Wind Cooperative | Rules | Annual reports</footer>
  https://www.skerrowwind.example/sites:
    title: Our sites | Skerrow Wind Cooperative
    body: >-
      <nav>Join | Our sites | <a href="/output">Output</a> | <a href="/about">About</a></nav>
      <p>We run six wind farms, all open to school visits.</p>{filler}
      <h2>Gannet Ness</h2><p>It opened in 2002 with Aerolund Petrel 44 turbines. They were all taken down in 2017,
      and Aerolund Fulmar 3S turbines have stood there since.</p>
      <h2>Gannet Hill</h2><p>It opened in 2014, with Aerolund Fulmar 3 turbines.</p>
      <h2>East Quoy and West Quoy</h2><p>These twin sites opened in 2009, with Aerolund Petrel 70 turbines.</p>
      <h2>Peatstack and Tangle Voe</h2><p>Both opened in 2020, with Aerolund Fulmar 4 turbines.</p>{filler}
      <footer>Skerrow Wind Cooperative | Rules | Annual reports</footer>
  https://www.skerrowwind.example/output:
    title: Yearly output | Skerrow Wind Cooperative
    body: >-
      <nav>Join | <a href="/sites">Our sites</a> | Output | <a href="/about">About</a></nav>
      <table><caption>Electricity generated (MWh)</caption><tr><th>Site<th>2021<th>2022<th>2023<th>2024
      <tr><td>East Quoy<td>14,820<td>16,135<td>15,470<td>15,910
      <tr><td>Gannet Hill<td>27,340<td>29,615<td>28,080<td>30,225
      <tr><td>Gannet Ness<td>38,905<td>41,260<td>37,745<td>40,110
      <tr><td>Peatstack<td>24,515<td>26,890<td>27,305<td>26,440
      <tr><td>Tangle Voe<td>35,170<td>39,480<td>36,925<td>41,035
      <tr><td>West Quoy<td>15,260<td>16,705<td>12,390<td>16,185</table>
      <p>Figures are for calendar years. A cable fault cut off West Quoy for part of 2023.</p>
      <footer>Skerrow Wind Cooperative | Rules | Annual reports</footer>
  https://www.aerolund.example/turbines/fulmar:
    title: The Fulmar range | Aerolund
    body: >-
      <nav>Turbines | Service | Careers | Investors</nav><p>Fulmar turbines are made for stormy coasts.</p>{filler}
      <h2>Fulmar 3</h2><ul><li>Rated power: 3.0 MW<li>Rotor diameter: 101 m<li>Hub height: 84 m</ul>
      <h2>Fulmar 3S</h2><ul><li>Rated power: 3.3 MW<li>Rotor diameter: 93 m<li>Hub height: 76 m</ul>
      <h2>Fulmar 4</h2><ul><li>Rated power: 4.2 MW<li>Rotor diameter: 118 m<li>Hub height: 97 m</ul>{filler}
      <p>The Petrel 44 and Petrel 70 are no longer sold.</p><footer>© Aerolund | Legal | Contact</footer>
  https://www.tarnsidebrass.example/history:
    title: History of the Tarnside Brass Band Contest
    body: >-
      <nav>Home | <a href="/results">Results</a> | History | Enter a band</nav>
      <p>The Tarnside Brass Band Contest has been held each June since 1924.</p>{filler}
      <h2>The halls</h2><p>Bands played in the open until 1951, when the Fleece Hall was built.</p>{filler}
      <h2>Trophies</h2><p>The winners lift the Tarnside Vase, and the best soloist gets the Silver Mute.
      The Long Ladder goes to the band that has climbed the most places in a year, and whichever band has come the
      most miles to play takes home the Copper Milestone. The Tin Compass, for the best marching, was retired
      in 1988.</p>{filler}<footer>Tarnside Brass Band Contest | Sponsors | Contact</footer>
  https://www.tarnsidebrass.example/results:
    title: Results | Tarnside Brass Band Contest
    body: >-
      <nav>Home | Results | <a href="/history">History</a> | Enter a band</nav>
      <table><caption>Recent contests</caption><tr><th>Year<th>Winner<th>Points<th>Runner-up<th>Bands entered
      <tr><td>2014<td>Smeltham Town Band<td>191<td>Oxlode Silver Band<td>27
      <tr><td>2015<td>Oxlode Silver Band<td>194<td>Smeltham Colliery Band<td>31
      <tr><td>2016<td>Smeltham Colliery Band<td>189<td>Smeltham Town Band<td>29
      <tr><td>2017<td>Withy Vale Band<td>196<td>Brindlecombe Brass<td>34
      <tr><td>2018<td>Smeltham Town Band<td>193<td>Withy Vale Band<td>38
      <tr><td>2019<td>Brindlecombe Brass<td>195<td>Smeltham Colliery Band<td>36
      <tr><td>2022<td>Oxlode Silver Band<td>188<td>Skerrow Pier Band<td>22
      <tr><td>2023<td>Withy Vale Band<td>192<td>Smeltham Town Band<td>26
      <tr><td>2024<td>Skerrow Pier Band<td>197<td>Oxlode Silver Band<td>33</table>
      <p>No contest was held in 2020 or 2021.</p><footer>Tarnside Brass Band Contest | Sponsors | Contact</footer>
  https://bandfinder.example/towns/smeltham:
    title: Bands in Smeltham - Band Finder
    body: >-
      <nav>Towns | Vacancies | Concerts | Add your band</nav><p>Smeltham has three brass bands.</p>{filler}
      <h2>Smeltham Town Band</h2><p>Formed in 1868. It rehearses on Mondays at the Corn Loft.</p>
      <h2>Smeltham Colliery Band</h2><p>Formed in 1891. It long rehearsed at the Lamp Room, but left in 2021, and
      now meets on Thursdays at the Ropewalk Institute.</p>
      <h2>Smeltham Youth Band</h2><p>Formed in 1975. It rehearses on Saturdays at the Lamp Room.</p>{filler}
      <footer>Band Finder | Update a listing</footer>
  https://www.pipitcycles.example/bikes/compare:
    title: Compare folding bikes | Pipit Cycles
    body: >-
      <nav>Bikes | Accessories | Dealers | Basket (0)</nav><p>Every Pipit is built by hand in Oxlode.</p>
      <table><tr><th>Model<th>Wheels (in)<th>Gears<th>Weight (kg)<th>Load limit (kg)<th>Price (£)
      <tr><td>Tuck<td>16<td>3<td>11.4<td>105<td>895
      <tr><td>Tuck Air<td>16<td>2<td>8.7<td>90<td>1,950
      <tr><td>Tuck Tour<td>16<td>8<td>12.6<td>115<td>1,290
      <tr><td>Hinge<td>20<td>7<td>12.9<td>110<td>760
      <tr><td>Hinge Sport<td>20<td>11<td>10.8<td>100<td>1,480
      <tr><td>Pleat<td>20<td>9<td>10.3<td>95<td>1,725
      <tr><td>Pleat Cargo<td>20<td>8<td>16.2<td>150<td>1,840
      <tr><td>Concertina<td>24<td>10<td>10.1<td>120<td>2,150</table>{filler}
      <footer>© 2025 Pipit Cycles | Warranty | Delivery</footer>
# Each article has its revisions, oldest first.
wikipedia:
  Mistlecombe Botanic Garden:
    "2012-03-18": >-
      <table class="infobox"><tr><th>Opened<td>1856<tr><th>Area<td>39 ha<tr><th>Visitors<td>184,300 a year</table>
      <p>Mistlecombe Botanic Garden is a garden in Brindlecombe.</p>{filler}<p>It has seven glasshouses.</p>
    "2016-09-06": >-
      <table class="infobox"><tr><th>Opened<td>1856<tr><th>Area<td>42 ha<tr><th>Visitors<td>226,750 a year</table>
      <p>Mistlecombe Botanic Garden is a garden in Brindlecombe.</p>{filler}<p>An eighth glasshouse is planned.</p>
    "2019-08-22": >-
      <table class="infobox"><tr><th>Opened<td>1856<tr><th>Area<td>42 ha<tr><th>Visitors<td>291,400 a year</table>
      <p>Mistlecombe Botanic Garden is a garden in Brindlecombe.</p>{filler}<p>It has eight glasshouses.</p>
    "2024-05-11": >-
      <table class="infobox"><tr><th>Opened<td>1856<tr><th>Area<td>46 ha<tr><th>Visitors<td>318,900 a year</table>
      <p>Mistlecombe Botanic Garden is a garden in Brindlecombe.</p>{filler}<p>It has eight glasshouses.</p>
  Pipit Cycles:
    "2013-01-25": >-
      <p>Pipit Cycles is a maker of folding bicycles.</p>{filler}<h2>Operations</h2>
      <p>Its head office and its factory are both in Spindlewick, where it began in 1987.</p>
    "2018-06-14": >-
      <p>Pipit Cycles is a maker of folding bicycles.</p>{filler}<h2>Operations</h2>
      <p>It began in Spindlewick in 1987. Its head office is now in Larkhythe, and its factory in Oxlode.</p>
    "2023-10-02": >-
      <p>Pipit Cycles is a maker of folding bicycles.</p>{filler}<h2>Operations</h2>
      <p>It began in Spindlewick in 1987. After several moves, its head office and factory are both in Oxlode.</p>
# Each video has its title, and then the lines of its transcript.
videos:
  t4RvB8nLq2e:
    - Draining a lock on the Sedgewater Canal
    - Welcome to Limekiln Lock, which we have emptied for the first time in 12 years.
    - The pumps ran for 31 hours to get the water out.
    - Before we start on the brickwork, we have to move the fish.
    - Last winter at Teasel Mill we netted 265 of them.
    - Here we were expecting about 400.
    - Well, the count has just come in, and it is 583, of which 46 were eels.
    - They have all gone into the stretch above the lock.
    - We should be open to boats again in nine weeks.
