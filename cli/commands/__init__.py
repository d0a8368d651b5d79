"""One module for each command, with `add_flags(parser)` and `run(args)`, which returns the status.

`cli/parser.py` lists them. What loads smolagents or Gradio is imported inside `run`, so that a
command's `--help` is quick.
"""
