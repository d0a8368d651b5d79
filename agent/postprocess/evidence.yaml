# The wording that evidence.py looks for. Each entry is a regular expression for whole words.

# A thought with one of these says that its answer has no source, unless the clause is negated.
admits_guess: ["guess(?:ing)?", "from (?:my )?(?:own )?memory", "i (?:seem to )?(?:recall|remember)",
  "my (?:own |general |background )?knowledge", "(?:general|common) knowledge", "well[- ]known (?:fact|that)",
  off the top of my head]

# With one of these, a guess is one that the model tested or avoided.
checked_guess: ["confirm\\w*", "verif\\w+", "match(?:es|ed)", "agrees?", rather than, instead of,
  "(?:earlier|first|initial|previous) guess", was wrong]

# A thought that has both of these admits a guess too.
found_nothing: ["(?:could|can|did) ?n[o']t (?:find|confirm|access|open|verify)", "unable to \\w+",
  "does ?n[o']t (?:say|give|mention)"]
unsure: [probably, likely, maybe, perhaps, plausible, "i (?:think|believe)", go with]

# A line of output that starts with one of these says that something failed.
failure: ['\w*(?:error|exception)', traceback, "(?:request |search |download )?failed",
  "(?:could|can) ?n[o']t", unable to, "(?:http )?[45]\\d\\d (?:client|server|not|forbidden)",
  "(?:page )?not found", access denied, timed out, "none$", nothing, the preview failed,
  "(?:ocr found )?no (?:results?|hits?|match\\w*|passages?|articles?|text|transcript|speech|model)",
  "(?:web_search|visit_page|wayback|youtube|read_file|wikipedia_\\w+|arxiv_\\w+)(?=:)"]

# A question with one of these needs a source that is not in the question.
needs_source: ["https?", www, according to, wikipedia, website, "web ?page", online, youtube, video,
  article, "paper (?:by|on|about|from|titled)", journal, published, database, "as of", "attach(?:ed|ment)"]

# A question with one of these needs only knowledge of a language.
asks_translation: ["translat\\w+", "how (?:do|would) you say", "(?:opposite|antonym|synonym|plural) of",
  "(?:word|term|phrase) for", "means? in"]

# A thought with one of these draws a conclusion.
inference: [so, therefore, thus, hence, because, since, "means?", "gives?", "leav(?:es|ing)",
  "implies", must, "becomes?", "reads", "makes", only]
