# The words that the post-processing rules know.

number_words: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve,
  thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty]

tens: {twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90}

scales: {hundred: 100, thousand: 1000, million: 1000000, billion: 1000000000, trillion: 1000000000000}

# These change what a number means, so a sentence that holds one is not a plain count.
quantities: [half, quarter, third, dozen, score, twice, double, pair, couple, minus, negative, plus,
  point, k, bn, lakh, crore, squared, cubed, factorial, percent]

bounds: [least, most, more, fewer, less, over, under, above, below, up, about, around, roughly,
  approximately, approx, nearly, almost, maybe, perhaps, probably, possibly, either, or, than,
  minimum, maximum, except, but, each, per, if]

negations: ["no", not, never, none, neither, nor, nobody, nothing, cannot, without]

failures: [error, errors, exception, failed, failure, unable, traceback, timeout, timed, status, http,
  unknown, unavailable, denied, forbidden, errno, exceeded]

# These keep their full stop.
abbreviations: [Jr, Sr, Inc, Ltd, Co, Corp, Bros, Dr, Mr, Mrs, Ms, Prof, St, Mt, Ft, Ave, Blvd, Rd,
  Esq, Dept, Univ, Assn, Pty, Gen, Capt, Lt, Sgt, Rev, etc, al, vs, sp, spp]

# Each row names one unit. Plurals are understood.
units:
  - [metre, meter, m]
  - [kilometre, kilometer, km]
  - [centimetre, centimeter, cm]
  - [millimetre, millimeter, mm]
  - [nanometre, nanometer, nm]
  - [angstrom, ångström, å]
  - [mile, mi]
  - [yard, yd]
  - [foot, feet, ft]
  - [inch]
  - [gram, g]
  - [kilogram, kilo, kg]
  - [milligram, mg]
  - [tonne, ton]
  - [pound, lb, gbp]
  - [ounce, oz]
  - [litre, liter, l]
  - [millilitre, milliliter, ml]
  - [gallon, gal]
  - [second, sec, s]
  - [millisecond, ms]
  - [minute, min]
  - [hour, hr, h]
  - [day]
  - [week]
  - [month]
  - [year, yr]
  - [dollar, usd]
  - [euro, eur]
  - [yen, jpy]
  - [cent]
  - [percent, percentage]
  - [degree, °]
  - [celsius, °c]
  - [fahrenheit, °f]
  - [watt, w]
  - [kilowatt, kw]

# What a question may call a list's separator.
separators:
  semi-?colon: "; "
  comma: ", "
  pipe|vertical bar: "|"
  slash: "/"
  hyphen|dash: "-"
  underscore: "_"
  colon: ":"
  tab: "\t"
  new ?line|line ?break: "\n"
  (?:white ?)?space|blank: " "

# A lower-case word from this list marks a draft as a sentence rather than a name or a title.
sentence_words: [is, are, was, were, has, have, had, be, been, did, does, do, will, would, it, there,
  they, he, she, we, that, so, because, which, who]
