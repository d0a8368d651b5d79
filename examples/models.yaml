# The hosted default against a model that many published agents used. Needs a token with credit.
#   gaia-agent eval gaia --level 1 --config examples/models.yaml --workers 4 --max-cost 10
variants:
  baseline:
    model: Qwen/Qwen2.5-72B-Instruct
  default:
    model: Qwen/Qwen3.8-27B
