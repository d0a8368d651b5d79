# Does post-processing earn its place?
#   gaia-agent eval gaia --config examples/postprocessing.yaml
repeats: 3
variants:
  none:
    postprocess: false
    answer_checks: false
  all:
    postprocess: true
    answer_checks: true
