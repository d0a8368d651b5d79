# The providers that `--model PROVIDER:NAME` can name. The page's list is made from this too.
#
# title       Its name for people.
# address     Where its API is.
# protocol    chat_completions, messages or responses.
# keys        Where to get a key. The setting PROVIDER_api_key holds it, and reads PROVIDER_API_KEY.
# model       A model to suggest.
# prices      The provider's id in genai-prices, if that is another.
# effort      The reasoning_effort to send if none is set, where models would not reason otherwise.
# pictures    How many pictures one request may hold, at 0.6 MB each.
# free_tier   Settings that fit `model` to the limits of a free account.
anthropic:
  title: Anthropic
  address: https://api.anthropic.com/v1
  protocol: messages
  keys: https://platform.claude.com/settings/keys
  model: claude-opus-5-5
  pictures: 40
openai:
  title: OpenAI
  address: https://api.openai.com/v1
  protocol: responses
  keys: https://platform.openai.com/api-keys
  model: gpt-5.6
  effort: medium
  pictures: 40
gemini:
  title: Gemini
  address: https://generativelanguage.googleapis.com/v1beta/openai
  keys: https://aistudio.google.com/apikey
  model: gemini-3.1-pro-preview
  prices: google
  pictures: 30
groq:
  title: Groq
  address: https://api.groq.com/openai/v1
  keys: https://console.groq.com/keys
  model: qwen/qwen3.8-27b
  free_tier: { context_tokens: 8000, max_tokens: 1000, reasoning_effort: none }
openrouter:
  title: OpenRouter
  address: https://openrouter.ai/api/v1
  keys: https://openrouter.ai/settings/keys
  model: anthropic/claude-sonnet-4.6
  effort: medium
  pictures: 20
deepseek:
  title: DeepSeek
  address: https://api.deepseek.com/v1
  keys: https://platform.deepseek.com/api_keys
  model: deepseek-v4-pro
