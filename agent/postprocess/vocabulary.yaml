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

# These tell words about the answer from words about the data. Each entry is a regular expression.
wording:
  # They begin the sentence that asks, where there is no question mark.
  request_verbs: [find, list, name, identify, calculate, compute, determine, work out, figure out,
    tell me, "count (?:the|how)"]

  # They begin an instruction about the answer.
  answer_verbs: [give, answer, reply, respond, write, round, use, express, format, provide, return,
    report, list, separate, delimit, join, include, exclude, omit, sort, order, arrange, put, spell,
    state, present, output, print, type, enter, keep, add, append, remove, drop, strip, avoid,
    leave, forget, make sure, ensure, be sure, remember to, "capitali[sz]e", abbreviate, convert,
    quote, name, identify, "alphabeti[sz]e"]

  # They begin an instruction about the work.
  data_verbs: ["ignor(?:e|ing)", "skip(?:ping)?", "disregard(?:ing)?", "consider(?:ing)?",
    "assum(?:e|ing)", suppose, "treat(?:ing)?", "look(?:ing)? (?:at|in|for|up)", refer to,
    beware, 'count(?:ing)?(?! the| how)(?= \w)']

  # They are about the work when a source or a selecting word follows: "Use the column with…".
  selecting_verbs: ["us(?:e|ing) (?:only|those)",
    "includ(?:e|ing)", "exclud(?:e|ing)", "omit(?:ting)?", drop,
    remove, keep, leave out]
  selecting_words: [with, without, that, which, who, whose, where, having, marked, printed]
  source_nouns:
    ["(?:table|column|row|sheet|file|page|log|chart|cell|field|key|record)s?(?! numbers?)",
    spreadsheet, data, attachment]

  form_nouns: ["(?:comma|semi-?colon|colon|hyphen|dash|slash|pipe|tab|separator|delimiter)(?:e?s)?",
    "(?:white ?)?spaces?", spacing, "blanks?", "digits?", "numerals?", "numbers?", "decimals?",
    "units?", "signs?", "symbols?", quotes, quotation marks, brackets, parentheses, punctuation,
    format, "(?:lower|upper) ?case", capitals, letters, words, abbreviations, articles,
    "(?:first|last|full|sur) ?names?"]

  rule_words: ["(?:is|are) to be", "^the (?:result|output)",
    "should(?:n't)?", "must(?:n't)?", required, needed, "needs? to", "ha(?:s|ve) to",
    allowed, permitted, forbidden, expected, will do, "suffices?",
    "(?:is|are) (?:enough|fine|sufficient)"]

  # A sentence with one of these is a statement, and not a short demand such as "No spaces".
  statement_openings: ["the(?! .* only)", this, these, it, i, we, my, our, here, below, some, most]
  describing_verbs: [is, are, was, were, has, "(?<!please )have", had, did, does, "appears?", "shows?",
    "contains?", "uses?", "gives?", lists, "holds?", "carr(?:y|ies)", "looks?", "comes?", "means?",
    'marks?(?= \w+ )', wrote, "reads?", "(?:start|end|begin)s? with"]

  # They describe the data: "names that are written in capitals", "rows that have no blanks".
  shown_participles: [written, printed, shown, listed, given, "spel(?:led|t)", typed, marked,
    recorded, separated, delimited, joined, sorted, ordered, rounded, quoted, enclosed, formatted,
    expressed, stated, reported, measured, followed]
  having_verbs: [has, have, had, "contain(?:s|ed)?", "includ(?:es?|ed)", "us(?:es?|ed)",
    "lack(?:s|ed)?", "show(?:s|ed)?", "appear(?:s|ed)?", gives, lists, "writes?(?= with)", wrote, answered,
    said, voted, "s(?:ell|old)", "offer(?:s|ed)?", "need(?:s|ed)?", "allow(?:s|ed)?",
    "(?:start|end|begin)s?(?= with| in)"]

  # A description of the data ends before one of these.
  demand_openings: [in, to, as, separated, delimited, rounded, sorted, ordered, alphabetically,
    expressed, 'comma-?\w*', and]

  # The words around "spaces" when it means the character: "do not put any spaces between them".
  before_spaces: [blank, accept, permit,
    a, an, any, the, all, single, extra, additional, be, "us(?:e|ing)",
    "put(?:ting)?", "add(?:ing)?", "includ(?:e|ing)", "insert(?:ing)?", "leav(?:e|ing)",
    "contain(?:ing)?", have, want, need, type, write, allow, followed by, kind of, of, for, even]
  after_spaces: [of the, of any, needed, required,
    between, after, before, around, in, inside, within, from, or, nor, and, but, at,
    please, anywhere, whatsoever, either, "characters?", allowed, permitted, should, must, is, are,
    following, separating, when, so, like, as, 'e\.g', for example, sorted, ordered, alphabetically]
