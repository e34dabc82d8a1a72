max_iterations: 40
llm:
  api_base: http://localhost:1/v1
  api_key: ${MY_KEY}
  models:
    - {name: small, weight: 0.8, top_p: 0.9}
    - {name: large, weight: 0.2, api_base: "http://localhost:2/v1"}
prompt:
  system_message: |
    Guess the number.
database:
  num_islands: 3
  archive_size: 20
  feature_dimensions: [complexity, diversity, guess]
evaluator:
  timeout: 60
  parallel_evaluations: 3
  cascade_thresholds: [-1]
