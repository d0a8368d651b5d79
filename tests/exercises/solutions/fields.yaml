research:
  statement: income
  positive: true
  labels:
    - Research and development
    - Research and development expenses
    - R&D expenses
