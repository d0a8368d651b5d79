# A second invented web, written by a language model that had seen no prompt or tool of ours.
# It has the format of pages.yaml.
pages:
  https://www.ulvenbahn.example/about/history:
    title: Our history | Ulvenhorn Railway
    body: >-
      <nav><ul><li><a href="/about/history">History</a><li><a href="/travel/stations">Stations</a>
      <li><a href="/about/locomotives">Locomotives</a></ul></nav>
      <p>The Ulvenhorn Railway climbs from Tessbruck to the summit of the Ulvenhorn.</p>{filler}
      <h2>Building the line</h2><p>Work began in 1893, and the first passengers rode in 1898.</p>{filler}
      <p>The greatest obstacle was the Schattwand Tunnel. It took three winters to dig. Planned at 1,590 metres,
      it came out at 1,742 metres after a fault forced a detour. The nearby Schattegg Tunnel measures 618 metres.</p>
      {filler}<h2>The end of steam</h2><p>Wires were proposed in 1926, but money ran short. Electric trains took
      over in 1937, and the power supply was renewed in 1984.</p>{filler}
      <footer>© 2025 Ulvenhorn Railway | Tickets | Lost property | Privacy</footer>
  https://www.ulvenbahn.example/travel/stations:
    title: Stations and stops | Ulvenhorn Railway
    body: >-
      <nav><a href="/about/history">History</a> | <a href="/about/locomotives">Locomotives</a> | Tickets</nav>
      <p>Trains call at request stops only if you press the button.</p>
      <table><thead><tr><th>Station<th>Distance (km)<th>Altitude (m)<th>Opened<th>Service</thead><tbody>
      <tr><td>Tessbruck<td>0.0<td>684<td>1898<td>All trains
      <tr><td>Tessbruck Mill<td>1.1<td>752<td>1954<td>On request
      <tr><td>Lower Farnboden<td>2.9<td>1,016<td>1898<td>All trains
      <tr><td>Upper Farnboden<td>4.2<td>1,238<td>1911<td>On request
      <tr><td>Schattegg<td>5.8<td>1,471<td>1898<td>All trains
      <tr><td>Grauwies<td>8.3<td>1,829<td>1902<td>All trains
      <tr><td>Grauwies Lake<td>9.0<td>1,907<td>1972<td>Summer only
      <tr><td>Dohlensattel<td>10.6<td>2,164<td>1902<td>On request
      <tr><td>Ulvenhorn Summit<td>12.4<td>2,455<td>1905<td>All trains</tbody></table>
      <footer>© 2025 Ulvenhorn Railway | Accessibility | Privacy</footer>
  https://www.ulvenbahn.example/about/locomotives:
    title: Locomotives | Ulvenhorn Railway
    body: >-
      <nav><a href="/about/history">History</a> | <a href="/travel/stations">Stations</a> | Tickets</nav>
      <p>These are all the engines that have worked on our line.</p>{filler}
      <table><tr><th>No.<th>Name<th>Built<th>Maker<th>Weight (t)<th>Power (kW)
      <tr><td>1<td>Marmot<td>1897<td>Drossfeld Engine Works<td>17.2<td>140
      <tr><td>2<td>Chamois<td>1899<td>Drossfeld Engine Works<td>18.6<td>155
      <tr><td>3<td>Snowfinch<td>1908<td>Kolbenau Foundry<td>21.4<td>190
      <tr><td>11<td>Gentian<td>1937<td>Drossberg Electric<td>26.0<td>420
      <tr><td>12<td>Saxifrage<td>1938<td>Drossberg Electric<td>26.5<td>440
      <tr><td>13<td>Thunderhead<td>1961<td>Kolbenau Foundry<td>38.9<td>760
      <tr><td>21<td>Icefall<td>1986<td>Voltrane<td>34.1<td>1,080
      <tr><td>22<td>Cornice<td>1992<td>Voltrane<td>36.7<td>1,150
      <tr><td>31<td>Daybreak<td>2018<td>Voltrane<td>31.3<td>980</table>
      <footer>© 2025 Ulvenhorn Railway | Workshop tours | Privacy</footer>
  https://railatlas.example/lines/ulvenstock-railway:
    title: Ulvenstock Railway - Rail Atlas
    body: >-
      <nav>Home | Lines | Makers | Maps</nav><p>Not to be confused with the
      <a href="https://www.ulvenbahn.example/about/history">Ulvenhorn Railway</a>.</p>
      <table class="infobox"><tr><th>Opened<td>1904<tr><th>Electrified<td>1929<tr><th>Length<td>7.7 km
      <tr><th>Longest tunnel<td>Sonnwand Tunnel, 1,274 m<tr><th>Top station<td>Grauwald, 1,892 m</table>
      {filler}<footer>Rail Atlas | Report a mistake</footer>
  https://railatlas.example/makers/drossfeld-engine-works:
    title: Drossfeld Engine Works - Rail Atlas
    body: >-
      <nav>Home | Lines | Makers | Maps</nav><p>Drossfeld Engine Works made steam engines for steep lines.</p>
      <table class="infobox"><tr><th>Founded<td>1866<tr><th>Based in<td>Hammerried<tr><th>Closed<td>1958</table>
      {filler}<p>See also <a href="/makers/drossberg-electric">Drossberg Electric</a>.</p>
      <footer>Rail Atlas | Report a mistake</footer>
  https://railatlas.example/makers/drossberg-electric:
    title: Drossberg Electric - Rail Atlas
    body: >-
      <nav>Home | Lines | Makers | Maps</nav><p>Drossberg Electric makes motors and electric locomotives.</p>
      <table class="infobox"><tr><th>Type<td>Private company<tr><th>Founded<td>1909
      <tr><th>Based in<td>Zinnweiler<tr><th>Employees<td>1,360 (2024)</table>{filler}
      <p>It opened a second factory in 1947. It has no link with
      <a href="/makers/drossfeld-engine-works">Drossfeld Engine Works</a>.</p>
      <footer>Rail Atlas | Report a mistake</footer>
  https://www.amberreel.example/about:
    title: About the Amber Reel Film Festival
    body: >-
      <header><nav><ul><li>Programme<li><a href="/archive/winners">Past winners</a><li>Submit a film<li>Press</ul>
      </nav></header><p>The Amber Reel Film Festival fills the town of Pellowmere each October.</p>{filler}
      <h2>Beginnings</h2>{filler}<p>It started in 1981 as a weekend for students. The organisers had booked the
      Zoetrope Hall, but a burst pipe closed it, so that year's films were all shown at the Tinderbox Theatre.
      From 1982 it used the Zoetrope Hall, and since 2003 its home has been the Glasshouse Cinema.</p>{filler}
      <h2>Prizes</h2><ul><li>Golden Spool, for the best feature<li>Silver Spool, for the best short film
      <li>Paper Ticket, chosen by the audience</ul><footer>Newsletter | Volunteer | Terms</footer>
  https://www.amberreel.example/archive/winners:
    title: Past winners | Amber Reel Film Festival
    body: >-
      <nav>Programme | <a href="/about">About</a> | Submit a film | Press</nav>
      <table><caption>Feature film prizes</caption><tr><th>Year<th>Golden Spool<th>Paper Ticket<th>Entries
      <tr><td>2013<td>A Field of Clocks<td>Borrowed Weather<td>412
      <tr><td>2014<td>The Ninth Stair<td>Plum Season<td>455
      <tr><td>2015<td>Chalk Horizon<td>Two Left Gloves<td>498
      <tr><td>2016<td>Static in the Wheat<td>The Copper Orchard<td>531
      <tr><td>2017<td>The Winter Switchboard<td>Small Change for Giants<td>607
      <tr><td>2018<td>Nobody Waters the Ferns<td>Late Bus Home<td>584
      <tr><td>2019<td>Kiln<td>The Upstairs Choir<td>662
      <tr><td>2021<td>An Inventory of Rain<td>Half a Tandem<td>390
      <tr><td>2022<td>Slow Lightning<td>The Spare Key Club<td>641</table>
      <p>There was no festival in 2020.</p><footer>Newsletter | Volunteer | Terms</footer>
  https://filmledger.example/title/the-winter-switchboard:
    title: The Winter Switchboard (2017) - Film Ledger
    body: >-
      <nav>Films | Studios | Charts | Sign in</nav><p>A drama about a telephone exchange cut off by snow.</p>
      <table class="infobox"><tr><th>Produced by<td>Mothlight Yard Pictures<tr><th>Distributed by<td>Blue Awning
      <tr><th>Running time<td>113 minutes<tr><th>Released<td>8 September 2017</table>{filler}
      <h2>You may also like</h2><ul><li>The Summer Switchboard (2019), 96 minutes
      <li>Static in the Wheat (2016), 128 minutes</ul><footer>© Film Ledger | Advertise</footer>
  https://www.quarnmoor.example/library/about:
    title: About the library | University of Quarnmoor
    body: >-
      <nav><ul><li>Study<li><a href="/research/institutes">Research</a><li>Library<li>Alumni</ul></nav>
      <p>The library of the University of Quarnmoor is open to students and the public.</p>{filler}
      <h2>Special collections</h2>{filler}<p>The Map Room is on the fourth floor. It opened in 1964 with 9,200 maps,
      and today it holds 48,350, along with 1,115 atlases. The Print Room next door holds 27,600 engravings.</p>
      {filler}<h2>Opening hours</h2><ul><li>Weekdays, 8:00 to 22:00<li>Weekends, 10:00 to 18:00</ul>
      <footer>University of Quarnmoor | Campus map | Jobs | Cookies</footer>
  https://www.quarnmoor.example/research/institutes:
    title: Research institutes | University of Quarnmoor
    body: >-
      <nav><ul><li>Study<li>Research<li><a href="/library/about">Library</a><li>Alumni</ul></nav>{filler}
      <h2>Institute of Planetary Optics</h2><p>It was set up in 1994, and works on the Furzedown campus.</p>
      <h2>Institute of Planetary Dust</h2><p>It was set up in 2002 on the Furzedown campus. In 2015 it moved
      to the Saltpan Fields campus, where it remains.</p>
      <h2>Institute of Soil Science</h2><p>Our oldest institute dates from 1921. It is on the Old Maltings campus.</p>
      {filler}<footer>University of Quarnmoor | Campus map | Jobs | Cookies</footer>
  https://outerworlds.example/missions/thistledown-2:
    title: Thistledown 2 | Outer Worlds Agency
    body: >-
      <nav>Missions | News | Images | <a href="/missions/thistledown-1">Thistledown 1</a></nav>
      <p>Thistledown 2 is a space probe that studies the asteroid belt.</p>
      <table class="infobox"><tr><th>Launched<td>19 March 2019<tr><th>Rocket<td>Longbow Heavy
      <tr><th>Launch mass<td>1,385 kg<tr><th>Status<td>Active</table>{filler}<h2>Instruments</h2>
      <ul><li>GLINT, a camera, built by the Institute of Planetary Optics at the University of Quarnmoor
      <li>SIEVE, a grain counter, built by the Institute of Planetary Dust at the University of Quarnmoor
      <li>NEEDLE, a magnetometer, built by Voltrane</ul>{filler}<h2>The cruise</h2>
      <p>In June 2021 a faulty star tracker put it into safe mode. Engineers hoped to wake it within 10 days,
      but it stayed that way for 37. This has been its only such outage.</p>{filler}
      <footer>Outer Worlds Agency | Image use | Contact</footer>
  https://outerworlds.example/missions/thistledown-1:
    title: Thistledown 1 | Outer Worlds Agency
    body: >-
      <nav>Missions | News | Images | <a href="/missions/thistledown-2">Thistledown 2</a></nav>
      <p>Thistledown 1 was the agency's first space probe.</p>
      <table class="infobox"><tr><th>Launched<td>2 August 2008<tr><th>Rocket<td>Longbow
      <tr><th>Launch mass<td>940 kg<tr><th>Status<td>Ended in 2016</table>{filler}
      <p>It spent 22 days in safe mode in 2011, after a solar flare. Its grain counter, SIFT, came from
      Kolbenau Foundry.</p>{filler}<footer>Outer Worlds Agency | Image use | Contact</footer>
  https://fivevalleyschess.example/seasons/2023:
    title: Five Valleys Chess League, 2023 results
    body: >-
      <nav>Home | <a href="/seasons/2022">2022</a> | 2023 | <a href="/handbook">Handbook</a></nav>
      <p>Final table, with clubs in alphabetical order. A win earns two points, and a draw one.</p>
      <table><tr><th>Club<th>Played<th>Won<th>Drawn<th>Lost<th>Points
      <tr><td>Farnboden Forks<td>18<td>8<td>3<td>7<td>19<tr><td>Furzedown Files<td>18<td>5<td>4<td>9<td>14
      <tr><td>Hammerried Rooks<td>18<td>12<td>2<td>4<td>26<tr><td>Kolbenau Kings<td>18<td>3<td>7<td>8<td>13
      <tr><td>Pellowmere Pawns<td>18<td>9<td>5<td>4<td>23<tr><td>Quarnmoor Knights<td>18<td>7<td>6<td>5<td>20
      <tr><td>Saltpan Gambits<td>18<td>4<td>1<td>13<td>9<tr><td>Tessbruck Towers<td>18<td>11<td>3<td>4<td>25
      <tr><td>Zinnweiler Bishops<td>18<td>5<td>2<td>11<td>12<tr><td>Zinnweiler Castles<td>18<td>7<td>5<td>6<td>19
      </table><footer>Five Valleys Chess League | Send in a result</footer>
  https://fivevalleyschess.example/seasons/2022:
    title: Five Valleys Chess League, 2022 results
    body: >-
      <nav>Home | 2022 | <a href="/seasons/2023">2023</a> | <a href="/handbook">Handbook</a></nav>
      <p>Final table, with clubs in alphabetical order. A win earns two points, and a draw one.</p>
      <table><tr><th>Club<th>Played<th>Won<th>Drawn<th>Lost<th>Points
      <tr><td>Farnboden Forks<td>14<td>2<td>3<td>9<td>7<tr><td>Hammerried Rooks<td>14<td>8<td>3<td>3<td>19
      <tr><td>Kolbenau Kings<td>14<td>5<td>2<td>7<td>12<tr><td>Pellowmere Pawns<td>14<td>6<td>4<td>4<td>16
      <tr><td>Quarnmoor Knights<td>14<td>7<td>1<td>6<td>15<tr><td>Saltpan Gambits<td>14<td>4<td>2<td>8<td>10
      <tr><td>Tessbruck Towers<td>14<td>10<td>2<td>2<td>22<tr><td>Zinnweiler Bishops<td>14<td>4<td>3<td>7<td>11
      </table><footer>Five Valleys Chess League | Send in a result</footer>
  https://fivevalleyschess.example/handbook:
    title: Handbook of the Five Valleys Chess League
    body: >-
      <nav>Home | <a href="/seasons/2022">2022</a> | <a href="/seasons/2023">2023</a> | Handbook</nav>
      <p>This handbook sets out how the league is run.</p>{filler}<h2>Matches</h2>
      <ol><li>A match is played on six boards.<li>The home club supplies the clocks.</ol>{filler}
      <h2>Awards</h2><p>The champions keep the Walnut Shield for a year. The runners-up receive the Pewter Rook,
      and the club that finishes bottom goes home with the Cracked Hourglass.</p>{filler}
      <footer>Five Valleys Chess League | Send in a result</footer>
# Each article has its revisions, oldest first.
wikipedia:
  University of Quarnmoor:
    "2014-04-12": >-
      <table class="infobox"><tr><th>Established<td>1887<tr><th>Students<td>11,240<tr><th>Staff<td>1,310</table>
      <p>The University of Quarnmoor is a public university.</p>{filler}<p>It has five faculties.</p>
    "2018-10-03": >-
      <table class="infobox"><tr><th>Established<td>1887<tr><th>Students<td>13,875<tr><th>Staff<td>1,520</table>
      <p>The University of Quarnmoor is a public university.</p>{filler}<p>It has six faculties.</p>
    "2024-02-21": >-
      <table class="infobox"><tr><th>Established<td>1887<tr><th>Students<td>16,090<tr><th>Staff<td>1,785</table>
      <p>The University of Quarnmoor is a public university.</p>{filler}<p>It has eight faculties.</p>
  Glasshouse Cinema:
    "2011-07-09": >-
      <p>The Glasshouse Cinema is a cinema in Pellowmere.</p>{filler}<h2>Ownership</h2>
      <p>It is owned by Pellowmere Amusements, which built it in 2001.</p>
    "2015-05-27": >-
      <p>The Glasshouse Cinema is a cinema in Pellowmere.</p>{filler}<h2>Ownership</h2>
      <p>Pellowmere Amusements built it in 2001. It now belongs to Velvet Row.</p>
    "2022-11-14": >-
      <p>The Glasshouse Cinema is a cinema in Pellowmere.</p>{filler}<h2>Ownership</h2>
      <p>Pellowmere Amusements built it in 2001. After several sales, it now belongs to Brightgate Screens.</p>
# Each video has its title, and then the lines of its transcript.
videos:
  p7XwQ2mZk9c:
    - Clearing the snow on the Ulvenhorn Railway
    - Good morning from the depot, where it is minus 14 degrees.
    - Every spring we dig out the top of the line.
    - Last year the job took us 19 days.
    - The deepest drift today is about seven metres.
    - We keep two machines up here, and the old wedge plough is known as the Flatiron.
    - This one behind me is the rotary blower.
    - The crew call it the Porridge Pot, because of the noise it makes.
    - With luck we will reach the summit by Friday.
