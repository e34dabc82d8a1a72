evo_config:
  num_generations: 25
  llm_models: [gpt-test, "local/small@http://localhost:1/v1", unheard-of]
db_config:
  num_islands: 2
