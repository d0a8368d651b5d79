# Groq's free tier. Put your key in GAIA_AGENT_API_KEY, and pass this file with --config.
base_url: https://api.groq.com/openai/v1
model: qwen/qwen3.8-27b
context_tokens: 8000 # A request and its reply must fit in one minute's tokens.
max_tokens: 1000 # The output tokens of one minute.
reasoning_effort: none # Thinking would use them up.
