extends: compact
system: |
  Reply with one Python code block that calls final_answer(...). Compute, and never guess.
