# What the leak guard knows. docs/tools.md has its rules.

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
  - github(usercontent)?\.com/(repos/)?huggingface/agents-course\b
  - github(usercontent)?\.com/.*(gaia|2023/(validation|test)).*metadata[^/]*\.(jsonl?|parquet|csv)\b
  - github(usercontent)?\.com/.*/metadata(\.level\d)?\.jsonl\b
  - .*\bgaia\b.*/2023/(validation|test)/

# Words that do the asking when they open a clause. A source has no reason to repeat them.
asking: >-
  what which who whom whose when where why how give name list tell find provide report return
  answer express round calculate compute please

# Words that a title leaves in lower case.
minor: a an and as at by for from in into of on or over the through to under versus vs with

# Words after which a question cites something, even without quotation marks.
citing: titled entitled called reads says said wrote writes states stated begins
