# Three agents on the same tasks. Name the model with --model.
variants:
  stock:
    agent: agents/stock.py:agent
  template:
    agent: agents/basic.py:BasicAgent
  ours:
