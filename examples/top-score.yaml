# Our best guess at the settings for a top GAIA score. It has not been measured.
# It needs ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY and a search key, such as SERPER_API_KEY.
#   gaia-agent eval gaia --config examples/top-score.yaml --workers 4 --max-cost 400
model: anthropic:claude-opus-5-5 # It also checks where the two attempts differ.
vote_models: [anthropic:claude-opus-5-5, openai:gpt-5.6] # Two makers' models seldom share a mistake.
reasoning_effort: high
reader_model: gemini:gemini-3-flash-preview
max_steps: 60
step_timeout: 180
time_limit: 5400
