variants:
  baseline:
    prompt: compact
  mine:
    prompt: prompt.yaml
