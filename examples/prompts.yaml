# Does the long prompt pay for its tokens? To try your own, add a variant with `prompt: FILE.yaml`.
#   gaia-agent eval gaia --level 1 --config examples/prompts.yaml
repeats: 3
variants:
  full:
    prompt: full
  compact:
    prompt: compact
