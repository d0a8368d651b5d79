# The leak guard's patterns and word lists. docs/tools.md explains its rules.

# Where answers are published. Each is a regular expression that starts at a host's name. It is
# also looked for inside an address, as in an archive's. The address is in lower case, with no port.
places:
  - huggingface\.co/(api/)?(datasets|spaces)\b
  - huggingface\.co/(learn/)?agents-course\b
  - (datasets-server|discuss)\.huggingface\.co/
  - hf\.co/
  - hf\.space/
  - hf-mirror\.com/
  - modelscope\.(cn|ai)/(api/v1/)?datasets\b
  - kaggle\.com/.*gaia[-_]?(bench|agent|validation|answers|level|questions)
  - .*\bgaia\b.*/2023/(validation|test)/

# GitHub, and sites that serve its files or are like it.
code_hosts:
  - github(usercontent)?\.com/(repos/)?
  - (jsdelivr\.net|statically\.io)/gh/
  - (githack|gitlab|gitee)\.com/
  - nbviewer\.org/github/

# Paths on those hosts that hold answers, starting at the owner's name. "gaia" alone is not enough,
# because Gaia is also a space mission.
repositories:
  - huggingface/agents-course\b
  - .*(gaia|2023/(validation|test)).*(metadata|answers?|submissions?|ground.?truth)[^/]*\.(jsonl?|parquet|csv)\b
  - .*/metadata(\.level\d)?\.jsonl\b

# Parameters that only tell where a visitor came from.
referrers: ref referer referrer source src via from utm_\w+

# The words that start the clause that asks: `asking` for a question, `ordering` for an instruction.
# A source has no reason to repeat that clause. "When the tide came in" and "List of ships" must
# not match.
asking: >-
  (?:(?:in|on|at|of|to|by|for|from|under|during)\s)?
  (?:what|which|who|whom|whose|how|why|(?:when|where)(?=\s(?:is|are|was|were|do|does|did|has|had)\b))
ordering: >-
  (?:please\s)?(?:give|name|list(?!\sof)|tell|find|provide|identify|calculate|compute)
  (?!(?:\s\w+){0,3}\sanswer)

# Words that a title leaves in lower case.
minor: a an and as at by for from in into of on or over the through to under versus vs with

# Words that suggest that a question quotes something, even without quotation marks.
citing: >-
  titled entitled called reads says said wrote written writes states stated begins opens ends quote
  quoted quotation passage excerpt text line lines sentence words lyrics poem verse speech author
  rule law clause statement source following above these this

# Text that comes before a published answer. Weak cues also occur in sources, such as FAQs.
strong_cues: (?:final.answer|ground.truth)(?:\W{0,3}[:=]|\sis\b)|\.\.\.\W{0,3}(?:(?:the\s)?answer\b|[=-]>)
weak_cues: \banswer(?:\W{0,3}[:=]|\s(?:is|was)\b)|[=-]>|\u2192
