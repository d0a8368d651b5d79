# An invented web, written by a language model. A page's `body` is HTML. Each `{filler}` in it
# becomes eight paragraphs of unrelated text, so that the facts lie deep in a long page.
pages:
  https://www.skerrow-harbour.example/history:
    title: History of Skerrow Harbour
    body: >-
      <p>Skerrow Harbour is the main port of the Varne Isles.</p><h2>Early years</h2>{filler}
      <p>The first stone pier was finished in 1788, and was paid for by a tax on salt.</p>{filler}
      <h2>The great storm</h2>{filler}<p>The storm of November 1911 sank the dredger Patience at her
      mooring, and washed away 140 metres of the north breakwater.</p>{filler}<h2>Modern times</h2>
      <p>The container quay opened in 1996. It was built by the firm Tollan Marine.</p>{filler}
  https://www.skerrow-harbour.example/fleet:
    title: Ferries of the Varne Isles Line
    body: >-
      <p>The Varne Isles Line runs six ferries.</p><table><tr><th>Ship<th>Built<th>Builder<th>Passengers<th>Route
      <tr><td>Fulmar<td>1987<td>Ardmore Yard<td>320<td>Skerrow to Hask
      <tr><td>Guillemot<td>1994<td>Brennick Shipworks<td>450<td>Skerrow to Lunna
      <tr><td>Kittiwake<td>2003<td>Ardmore Yard<td>210<td>Hask to Orrin
      <tr><td>Razorbill<td>2011<td>Corran Boatbuilders<td>580<td>Skerrow to Port Ansey
      <tr><td>Shearwater<td>2016<td>Brennick Shipworks<td>395<td>Lunna to Orrin
      <tr><td>Tystie<td>2021<td>Corran Boatbuilders<td>95<td>Hask to Mewstone</table>
  https://www.brennick.example/about:
    title: About Brennick Shipworks
    body: >-
      <p>We build and repair ferries and fishing boats.</p>{filler}<p>Brennick Shipworks was founded in 1923
      in the town of Aldwick, where its head office still stands.</p>{filler}
  https://www.corranboats.example/company:
    title: Corran Boatbuilders, our company
    body: >-
      {filler}<p>Corran Boatbuilders began in 1968 as a sail loft. Today it employs 214 people at its yard in
      Inverask.</p>{filler}
  https://www.ardmoreyard.example/story:
    title: The story of Ardmore Yard
    body: "{filler}<p>Ardmore Yard launched its first hull in 1902, and closed in 2009.</p>{filler}"
  https://www.tollan.example/:
    title: Tollan Marine, civil engineers
    body: "<p>Tollan Marine builds quays and sea walls. Its headquarters are in Drumcairn.</p>{filler}"
  https://lighthouses.example/varne:
    title: Lighthouses of the Varne Isles
    body: >-
      {filler}<table><tr><th>Lighthouse<th>Island<th>First lit<th>Height (m)<th>Range (nautical miles)
      <tr><td>Gannet Rock<td>Mewstone<td>1854<td>37<td>22<tr><td>Hask Point<td>Hask<td>1871<td>18<td>14
      <tr><td>Long Nab<td>Lunna<td>1902<td>26<td>19<tr><td>Sule Head<td>Orrin<td>1839<td>44<td>24
      <tr><td>Tern Ledge<td>Skerrow<td>1928<td>12<td>9</table>{filler}
  https://visitvarne.example/orrin:
    title: Orrin island guide
    body: >-
      <p>Orrin is the northernmost of the Varne Isles.</p>{filler}<p>The island covers 63 square kilometres.
      Its highest hill is Ward Fell, at 412 metres.</p>{filler}<p>The only village on Orrin is Quendale.</p>
  https://visitvarne.example/lunna:
    title: Lunna island guide
    body: >-
      <p>Lunna lies east of Skerrow.</p>{filler}<p>Lunna had 1,274 residents at the census of 2021.</p>
      {filler}<p>The island is known for a blue cheese called Nabstone.</p>
  https://visitvarne.example/mewstone:
    title: Mewstone island guide
    body: "{filler}<p>Mewstone has been a nature reserve since 1957. Nobody lives there.</p>{filler}"
  https://varnegazette.example/2023/05/observatory:
    title: Hask observatory finds a new comet
    body: >-
      <p>Published 14 May 2023.</p><p>The Hask Hill Observatory has found a comet with its 80 cm telescope.</p>
      {filler}<p>The discovery is described in the paper "A faint comet near Vega", in the Northern Sky Journal.</p>
  https://northernsky.example/papers/faint-comet-near-vega:
    title: A faint comet near Vega, Northern Sky Journal
    body: >-
      <h2>Abstract</h2><p>We report a comet with an orbital period of 71.4 years.</p><h2>Observations</h2>{filler}
      {filler}<h2>Acknowledgements</h2><p>This work was supported by the Maritime Science Fund under award
      number MSF-20-4471B.</p>
  https://aldwickmuseum.example/collections/moths:
    title: Moth collection of the Aldwick Museum
    body: >-
      {filler}<p>The type specimens of the Lunna ghost moth were collected in 1934. They were moved in 1979 to the
      Zoological Institute in Tarnholm, where they remain.</p>{filler}<p>The collection fills 860 drawers.</p>
  https://islandgames.example/2018/teams:
    title: Northern Island Games 2018, teams and medals
    body: >-
      <table><tr><th>Team<th>Code<th>Athletes<th>Gold<th>Silver<th>Bronze
      <tr><td>Skerrow<td>SKW<td>84<td>12<td>9<td>7<tr><td>Lunna<td>LUN<td>41<td>6<td>8<td>4
      <tr><td>Hask<td>HSK<td>37<td>7<td>3<td>11<tr><td>Orrin<td>ORN<td>9<td>1<td>0<td>2
      <tr><td>Port Ansey<td>PAN<td>66<td>10<td>14<td>6</table>{filler}
  https://islandgames.example/hosts:
    title: Hosts of the Northern Island Games
    body: >-
      {filler}<table><tr><th>Year<th>Host town<tr><td>2006<td>Aldwick<tr><td>2010<td>Inverask
      <tr><td>2014<td>Drumcairn<tr><td>2018<td>Tarnholm<tr><td>2022<td>Port Ansey</table>
  https://towns.example/inverask:
    title: Inverask, town profile
    body: "{filler}<p>Inverask stands at the mouth of the River Ellet. It has 18,420 inhabitants.</p>{filler}"
  https://towns.example/drumcairn:
    title: Drumcairn, town profile
    body: "{filler}<p>Drumcairn stands on the River Sorn. It received its town charter in 1604.</p>{filler}"
  https://towns.example/aldwick:
    title: Aldwick, town profile
    body: "{filler}<p>Aldwick is twinned with the town of Vestervik. Its market is held on Thursdays.</p>{filler}"
  https://varnerail.example/tramway:
    title: The Skerrow Quarry Tramway
    body: >-
      <p>A narrow line carried slate to the harbour.</p>{filler}{filler}<p>The tramway had a gauge of 686 mm, and
      its last train ran on 3 October 1952.</p>{filler}<p>Its one surviving locomotive is named Bramble.</p>
# Each article has its revisions, oldest first.
wikipedia:
  The Saltmarsh Band:
    "2016-03-01": >-
      <p>The Saltmarsh Band is a folk group from Skerrow with four members.</p>{filler}<h2>Studio albums</h2>
      <table><tr><th>Year<th>Album<tr><td>2009<td>Low Water<tr><td>2014<td>Kelp and Iron</table>
    "2023-02-10": >-
      <p>The Saltmarsh Band is a folk group from Skerrow with six members.</p>{filler}<h2>Studio albums</h2>
      <table><tr><th>Year<th>Album<tr><td>2009<td>Low Water<tr><td>2014<td>Kelp and Iron
      <tr><td>2020<td>Night Crossing</table>
  Hask:
    "2015-06-20": <p>Hask is an island of the Varne Isles.</p>{filler}<p>Its population is 2,310.</p>
    "2022-09-05": <p>Hask is an island of the Varne Isles.</p>{filler}<p>Its population is 1,985.</p>
  Sorn Viaduct:
    "2012-01-15": <p>The Sorn Viaduct is a railway bridge.</p>{filler}<p>It has 17 arches.</p>
    "2021-11-30": <p>The Sorn Viaduct is a railway bridge.</p>{filler}<p>It has 19 arches.</p>
# Each video has its title, and then the lines of its transcript.
videos:
  Vr4nE7isL3s:
    - A walk on Mewstone
    - Welcome to Mewstone, where we landed at dawn.
    - We counted puffins all morning.
    - Someone asked me, is the path to the cliff safe?
    - Only at low tide, I told them.
    - By the evening we had ringed 46 storm petrels.
  Kq8oaTcaK3z:
    - Baking Lunna oatcakes
    - Today we bake oatcakes as they do on Lunna.
    - Take 250 grams of oatmeal and a little salt.
    - The secret ingredient is dried seaweed.
    - Bake them for 18 minutes, and let them cool.
