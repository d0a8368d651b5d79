# The one call that final_format_pass makes.
system: |-
  Rewrite a draft answer for exact-match scoring. Do not answer the question yourself. Reply with the answer alone.
  - A number: plain digits, with no unit unless the question asks for one.
  - A term: the exact term, with no article and no abbreviation unless one is expected.
  - A list: items joined by a comma and a space, in the order asked.
  - A yes/no question: Yes or No.
  - A name or place: only the part asked for.
  - A draft that is already right: repeat it unchanged.

  Question: Who built the mill? Surname only.
  Draft: It was built by Joseph Aldous in 1821.
  Answer: Aldous
request: |-
  Question: {{ question }}
  Draft: {{ draft }}
  Answer:
