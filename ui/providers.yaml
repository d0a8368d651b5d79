# The model providers that the page offers when it runs on the student's own computer.
#   address: the server's URL. With ask_address, it is the default for the Address box.
#   key:     where to get an API key, if the server needs one.
#   model:   the default for the Model box. If there is none, `hint` says what to type.
#   settings: used with that model, unless the user has set them.
Hugging Face:
  hint: org/name, paid with your token's credit
Embedded:
  model: local
Groq:
  address: https://api.groq.com/openai/v1
  key: https://console.groq.com/keys
  model: qwen/qwen3.8-27b
  settings: { context_tokens: 8000, max_tokens: 1000, reasoning_effort: none } # Free-tier limits.
OpenRouter:
  address: https://openrouter.ai/api/v1
  key: https://openrouter.ai/settings/keys
  hint: A name from openrouter.ai/models
Ollama:
  address: http://localhost:11434/v1
  ask_address: true
  hint: One that you have downloaded in Ollama
Another server:
  ask_address: true
  hint: Its name on that server
