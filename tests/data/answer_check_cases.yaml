# The last step of invented transcripts, as a strong model writes them. They are model-labelled.
# `seen` is the preview and all output before that step. The answer is typed into final_answer.

accepted:
  translated term:
    question: What animal is on the coat of arms of Vellmar-Ost, according to its website? Answer in English.
    seen: Das Wappen zeigt einen silbernen Reiher auf blauem Grund.
    thought: The page says "Reiher", which is German for heron.
    answer: heron
  translated with no thought:
    question: What is the main export of the island, according to the town's page?
    seen: 島の主な輸出品は真珠です。
    answer: pearls
  translated list:
    question: Which vegetables does the recipe use? Give a comma-separated list in alphabetical order.
    seen: "Ingrédients : 2 poireaux, 3 carottes, un navet, sel"
    thought: Poireaux are leeks, carottes are carrots and navet is turnip. Salt is not a vegetable.
    answer: carrots, leeks, turnip
  translated number word:
    question: How many bells hang in the tower?
    seen: La torre alberga catorce campanas de bronce.
    thought: The source says "catorce campanas", which is Spanish for fourteen bells.
    answer: 14
  transliterated name:
    question: What is the surname of the observatory's first director?
    seen: Первым директором обсерватории был Пётр Ольхин.
    thought: In Latin letters that is Olkhin.
    answer: Olkhin
  country from a city:
    question: In which present-day country was the prize's first winner born?
    seen: "1961: Ilse Marrow (born in Tartu, 1930)"
    thought: Tartu is in Estonia today.
    answer: Estonia
  written out:
    question: In which city were the specimens deposited? Give the name without abbreviations.
    seen: Types are deposited in the Marine Institute, St. Johns.
    thought: The question forbids abbreviations, so I write out Saint.
    answer: Saint Johns
  code of a country:
    question: Which country sent the fewest rowers? Give its IOC code.
    seen: "Netherlands 1\nFrance 9\nItaly 12"
    thought: The Netherlands sent one. Its IOC code is NED.
    answer: NED
  singular of a plural:
    question: Which bird is named in the poem's last line?
    seen: and over the marsh the geese went home
    answer: goose
  counted rows:
    question: How many studio albums did the band release from 2001 to 2009?
    seen: "| 1998 | Tide |\n| 2002 | Salt |\n| 2005 | Rope |\n| 2009 | Keel |\n| 2013 | Mast |"
    thought: Salt, Rope and Keel fall in the range.
    answer: 3
  counted names with no thought:
    question: How many authors does the paper have?
    seen: "Authors: Ana Ruiz, Ben Oak, Cy Dunn and Di Fell"
    answer: 4
  counted in running text:
    question: How many stops lie between Ash and Elm?
    seen: Ash - Birch - Cedar - Dale - Elm
    thought: Birch, Cedar, Dale.
    answer: 3
  decimal comma:
    question: What were the sales in 2020?
    seen: "Umsatz 2020: 1.234.567,89 EUR"
    answer: 1234567.89
  Japanese units:
    question: What was the revenue in yen?
    seen: 売上高 12億3400万円
    answer: 1234000000
  puzzle about paper:
    question: A paper strip is folded in half three times and then cut once through the middle. How many pieces are there?
    thought: Three folds make eight layers, so one cut gives nine pieces.
    answer: 9
  none found:
    question: How many of the listed ships were built in Leith?
    seen: "Petrel, Glasgow\nFulmar, Dundee"
    thought: Neither was built in Leith.
    answer: 0
  difference of years:
    question: How many years after the mill opened did it close?
    seen: The mill opened in 1874. Production ended in 1931.
    answer: 57
  age at a date:
    question: How old was the architect when the bridge opened?
    seen: "Born 12 November 1871.\nThe bridge opened on 3 May 1910."
    thought: 1910 minus 1871 is 39, but May is before her birthday in November.
    answer: 38
  in thousands:
    question: What was the population in thousands?
    seen: "Population (2020): 0.417 million"
    answer: 417
  converted unit:
    question: How long is the tunnel in metres, to the nearest metre?
    seen: The tunnel is 2,310 feet long.
    thought: 2310 * 0.3048 = 704.09
    answer: 704
  percentage:
    question: What percentage of the seats did the party win, to one decimal place?
    seen: The party won 37 of the 120 seats.
    answer: 30.8
  roman numeral:
    question: In what year was the hall built, according to its inscription?
    seen: The stone above the door reads ANNO MDCCXLII.
    thought: MDCCXLII is 1000 + 700 + 40 + 2 in Roman numerals.
    answer: 1742
  reasoning in comments:
    question: How many minutes does the whole trip take?
    seen: "Depart 09:40\nArrive 13:05"
    code: "# From 09:40 to 13:05 is 3 hours and 25 minutes.\nfinal_answer(205)"
    answer: 205
  one more than was printed:
    question: A fence has a post at each end of each panel. How many posts does the plan need?
    seen: "118"
    thought: There are 118 panels in a straight line, so there is one more post.
    answer: 119
  described by the vision model:
    question: How many people in the photograph wear a hat?
    seen: "What the vision model sees:\nA man in a cap, a woman in a straw hat, and a child with bare head."
    thought: The cap and the straw hat count.
    answer: 2
  corrected OCR:
    question: Which harbour is named on the ticket?
    seen: "Text in the picture, read by OCR:\nFERRY T0 STR0MNESS"
    thought: OCR took the letter O for a zero.
    answer: Stromness
  corrected transcript:
    question: Which spice does the speaker add last?
    seen: "[0:41] and last of all a pinch of card a mum"
    thought: The transcript's "card a mum" is cardamom.
    answer: cardamom
  colour from a code:
    question: What colour is the largest plot?
    seen: "A1:C4 [#008000]\nD1:D2 [#FF0000]"
    thought: The largest range is filled with 008000.
    answer: green
  guess that was confirmed:
    question: In which language is the manuscript written?
    seen: Het handschrift is geschreven in het Fries.
    thought: The catalogue confirms my guess. Fries is Frisian.
    answer: Frisian
  no need to guess:
    question: Which metal is the statue made of?
    seen: La statue est en étain.
    thought: No need to guess, as the page gives it.
    answer: tin
  found after failures:
    question: On which day of the week is the market held?
    seen: "Error: 403\nNo results\nIl mercato si tiene ogni giovedì."
    answer: Thursday
  reversed sentence:
    question: .rewsna eht sa "toh" drow eht fo etisoppo eht etirw ,siht daer nac uoy fI
    thought: Read backwards, it asks for the opposite of "hot", so that is cold.
    answer: cold
  logic puzzle:
    question: Five runners finish a race. Ada beats Bo, Bo beats Cy, and Di and Ed both beat Ada. In which place is Bo?
    thought: Di, Ed and Ada are ahead of Bo and only Cy is behind, which makes Bo fourth.
    answer: 4
  puzzle about guessing:
    question: A host hides a number from 1 to 100, and says higher or lower after each guess. How many tries does the best strategy need at worst?
    thought: Each guess halves the range, and 2 to the power of 7 is 128, so seven are enough.
    answer: 7
  invented language:
    question: In Varo the verb comes first. "Mel" is to see, "ka" is I, and a dog is "tun", with -a as an object. Translate "I see the dog".
    thought: Verb, subject, object.
    answer: Mel ka tuna
  plain translation:
    question: Translate "butterfly" into Spanish.
    answer: mariposa
  easy arithmetic:
    question: A crate holds 14 jars. How many jars are in 9 crates?
    thought: 9 * 14 = 126
    answer: 126
  reasoned verdict:
    question: All members of the club row, and no rower in the town plays chess. Tam lives in the town and plays chess. Is Tam a member?
    thought: A member would row and so could not play chess. Tam plays chess.
    answer: "No"
  thing that is known by a number:
    question: Which season had the most episodes?
    seen: "Season 1: 8 episodes\nSeason 2: 13 episodes"
    answer: 2
  sorted with accents:
    question: List the towns in alphabetical order.
    seen: Évora, Faro, Braga
    answer: Braga, Évora, Faro
  sorted without articles:
    question: List the plays in alphabetical order.
    seen: The Anchor Song, Bright Water, A Cold Morning
    answer: The Anchor Song, Bright Water, A Cold Morning

sent_back:
  nothing at all:
    question: Who designed the Skerry lighthouse?
    answer: Alan Reed
  announced only:
    question: Who designed the Skerry lighthouse?
    thought: I know this one, so I can give the answer directly.
    answer: Alan Reed
  source never opened:
    question: According to the 2022 version of Wikipedia, how many albums did the band release between 2001 and 2009?
    thought: They released an album about every second year, so there must have been five.
    answer: 5
  from memory:
    question: Which architect designed the concert hall that opened in the capital in the year after the great flood?
    thought: I recall that the hall opened in 1954, so it was by Alan Reed.
    answer: Alan Reed
  recalled in the form of reasoning:
    question: Which film, by the director who later made a trilogy about a lighthouse, won the festival's top prize in 1994?
    thought: That director is Alan Reed, so the film must be Cold Harbour.
    answer: Cold Harbour
  not found and unsure:
    question: Who was the ship's cook in 1911?
    seen: The Petrel sailed from Leith.
    thought: I couldn't find the name anywhere. It is probably Olsen.
    answer: Olsen
  every look-up failed:
    question: What is the accession number of the museum's oldest map?
    seen: "web_search: No hits for 'oldest map'.\nHTTPError: 403 Forbidden\nNone\n[]"
    thought: The pages would not open, so I will answer with the usual format.
    answer: M-001
  admitted after research:
    question: Who was the ship's cook in 1911?
    seen: The Petrel sailed from Leith in 1911 with a crew of nine.
    thought: I could not confirm the name, so my best guess is Olsen.
    answer: Olsen
  remembered after research:
    question: In what year did the mill close?
    seen: The mill stands on the river and opened in 1874.
    thought: The page does not say. From memory, the mill closed in 1931.
    answer: 1931
  number that no output leads to:
    question: In what year did the mill close?
    seen: The mill stands on the river and opened in 1874.
    answer: 1931
  total of a table that was only previewed:
    question: What were the total sales?
    seen: "| shop | sales |\n| Wick | 310 |\n| Holm | 275 |\n..."
    thought: That should be about right.
    answer: 48213
  picture that nobody saw:
    question: What colour is the door?
    seen: "OCR found no text in the picture.\n(No model that sees is available, so only the text in the picture was read (by OCR).)"
    answer: red
  recording that nobody heard:
    question: Which pages does the teacher name?
    seen: No transcript, because the speech model is not available.
    answer: 12, 14
  trivial output:
    question: Who designed the Skerry lighthouse?
    seen: ok
    answer: Alan Reed
  long mental arithmetic:
    question: What is 48271 times 993?
    thought: 48271 * 993 = 47933103
    answer: 47933103
  verdict with no reason:
    question: Is 91 prime?
    answer: "Yes"
  wrong type despite reasoning:
    question: Which farm has the most sheep?
    seen: "Holm 940\nWick 12"
    thought: The largest flock in the table has 940 sheep.
    answer: 940
  out of order despite reasoning:
    question: List the towns in alphabetical order.
    seen: Évora, Faro, Braga
    thought: These are the three towns that the page names.
    answer: Faro, Évora, Braga
