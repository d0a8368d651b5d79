# What providers' error replies mean. The first row that matches decides.
#
# meaning  One of the names in refusals.py.
# status   The HTTP statuses that the row covers. Without it, any status.
# words    Regular expressions, of which the error's text must hold one, in upper or lower case.
#          Providers reword their errors, so they should be loose. Without them, any text.
# wait     If true, the reply must have a Retry-After header.
# field    For `refused_field`: the field that is meant, where the text does not name it.
# seen     Replies that the row must catch, as [provider, status, text]. Each one is a test.
#          The wordings are paraphrased from providers' documents and users' reports.

# The account

- meaning: temporary
  status: [402]
  wait: true
  seen:
    - [OpenRouter, 402, "Requests under way hold all of your credit. Try again shortly."]

- meaning: no_credit
  status: [402]
  seen:
    - [Hugging Face, 402, "You have used up your included credits for Inference Providers."]
    - [OpenRouter, 402, "This request needs more credits, or fewer max_tokens."]

- meaning: no_credit
  status: [200, 400, 403, 429]
  words:
    - (prepa\w+ )?credits? (are|is|have been|has been) (depleted|used up|exhausted)
    - insufficient[ _](quota|balance|credit|funds)|balance (is )?too low|arrearage
    - (no|any|out of|all available) credits|(spend(ing)?|billing hard) limit|key limit exceeded
    - reached your [\w ]*usage limit
  seen:
    - [Anthropic, 400, "Your credit balance is too low to use the API."]
    - [Anthropic, 400, "You have reached your specified API usage limits."]
    - [OpenAI, 429, "You exceeded your current quota. [insufficient_quota]"]
    - [Gemini, 429, "Your prepayment credits are depleted. [RESOURCE_EXHAUSTED]"]
    - [xAI, 403, "Your team does not have any credits yet."]
    - [DashScope, 400, "Access denied: the account is not in good standing. [Arrearage]"]
    - [Kimi, 429, "Your account is suspended due to insufficient balance."]

- meaning: daily_limit
  status: [429]
  words:
    - per[ _-]?(day|week|month)|\b(TPD|RPD|daily|weekly|monthly)\b
  seen:
    - [Groq, 429, "Rate limit reached on tokens per day (TPD): Limit 200000, Used 199100."]
    - [Gemini, 429, "You exceeded your current quota. [GenerateRequestsPerDayPerProjectPerModel]"]
    - [OpenRouter, 429, "Rate limit exceeded: free-models-per-day."]

- meaning: bad_key
  status: [401]
  seen:
    - [OpenAI, 401, "Incorrect API key provided."]

- meaning: bad_key
  status: [400, 403]
  words:
    - (invalid|incorrect|missing|expired|valid)[ _-](x-)?(api|auth)[ _-]?key
    - api[ _-]?key[ _](is )?(not valid|invalid|expired|not found)|missing authorization
  seen:
    - [Gemini, 400, "API key not valid. Please pass a valid API key."]
    - [xAI, 400, "Incorrect API key provided."]

- meaning: refusal
  status: [200, 400, 403]
  words:
    - invalid_prompt|_policy\b|moderation|flagged|content[ _](management )?(policy|filter)|safety system|guardrail
  seen:
    - [OpenRouter, 403, "This model requires moderation, and your input was flagged."]
    - [OpenAI, 400, "Your prompt may violate our usage policy. [invalid_prompt]"]
    - [Azure, 400, "The image was filtered by the content management policy. [content_filter]"]

- meaning: no_access
  status: [400, 403, 404]
  words:
    - not supported by any provider|decommissioned|location is not supported|terms acceptance
    - organization has been (restricted|disabled)|data policy
    - not have access to (it|(the |this )?model)
  seen:
    - [OpenAI, 404, "The model does not exist or you do not have access to it. [model_not_found]"]
    - [OpenAI, 403, "This project does not have access to model gpt-5."]
    - [Hugging Face, 400, "The model is not supported by any provider you have enabled."]
    - [Groq, 400, "The model has been decommissioned and is no longer supported."]
    - [Gemini, 400, "User location is not supported for the API use."]

- meaning: bad_key
  status: [403]
  seen:
    - [Hugging Face, 403, "This token has no permission to call Inference Providers."]

# The request

- meaning: needs_reasoning
  status: [400, 422]
  words:
    - reasoning_content.*(passed back|is missing)|missing\W+reasoning_content
  seen:
    - [DeepSeek, 400, "The reasoning_content in the thinking mode must be passed back."]

- meaning: refused_turn
  status: [400, 422]
  words:
    - different conversation|(invalid|missing|corrupted)\W+(a )?(thought[ _])?signature
    - thinking.? blocks?\b|must start with.*thinking
    - without its required|no tool output found|invalid_encrypted_content
    - role .user. after role .tool
  seen:
    - [Mistral, 400, "Unexpected role 'user' after role 'tool'"]
    - [Anthropic, 400, "messages.3.content.0: The block is bound to a different conversation."]
    - [Anthropic, 400, "messages.1.content.0: Invalid `signature` in `thinking` block"]
    - [Gemini, 400, "Function call is missing a thought_signature in functionCall parts."]
    - [OpenAI, 400, "Item of type 'reasoning' was provided without its required following item."]

- meaning: refused_field
  status: [400, 404, 422, 500]
  words:
    - (not|n't) support (tools?|function)\b|no endpoints.*\btool|tool.call.parser|--jinja
    - (tools?|tool calling|function calling|tool use)\W+(is|are) not (supported|enabled)
  field: tools
  seen:
    - [Ollama, 400, "smollm2:latest does not support tools"]
    - [vLLM, 400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser']
    - [llama.cpp, 500, "tools param requires --jinja flag"]
    - [OpenRouter, 404, "No endpoints found that support tool use."]
    - [Groq, 400, "`tool calling` is not supported with this model"]

- meaning: no_system_role
  status: [400]
  words:
    - role.*not support.*\bsystem|system role (is )?not supported|developer instruction is not
  seen:
    - [OpenAI, 400, "Unsupported value: 'messages[0].role' does not support 'system'."]

- meaning: cut_off
  status: [400]
  words:
    - (could not|unable to) (finish|complete).*(max_\w*tokens|output limit)
  seen:
    - [OpenAI, 400, "Could not finish the message because max_tokens was reached."]

- meaning: output_limit
  status: [400]
  words:
    - 'max_tokens: \d+ > (?P<limit>\d+)'
  seen:
    - [Anthropic, 400, "max_tokens: 2048 > 1000, which is the maximum allowed number of tokens"]

- meaning: unwanted_tool_call
  words:
    - tool_use_failed|output_parse_failed
  seen:
    - [Groq, 400, "Tool choice is none, but the model called a tool. [tool_use_failed]"]

- meaning: output_limit
  status: [413, 429]
  words:
    - too large.*(output tokens per minute|OTPM).*?limit\D{0,3}(?P<limit>\d[\d,]*)
  seen:
    - [Groq, 429, "Request too large on output tokens per minute (OTPM): Limit 1000, Requested 2048."]

- meaning: too_long
  status: [413, 429]
  words:
    - request too large.*(token|TPM)
  seen:
    - [Groq, 413, "Request too large on tokens per minute (TPM): Limit 8000, Requested 12328."]
    - [OpenAI, 429, "Request too large on tokens per min (TPM): Limit 30000, Requested 41000."]

- meaning: temporary
  status: [429]
  seen:
    - [Groq, 429, "Rate limit reached on output tokens per minute (OTPM): Limit 1000, Used 900."]
    - [Cerebras, 429, "Too many tokens were processed in the last minute."]
    - [Gemini, 429, "You exceeded your current quota, please check your plan and billing details."]

- meaning: too_many_pictures
  status: [400, 413, 422]
  words:
    - (at most|up to|more than|maximum( of)?|only|limit(ed to|:| is| of)?) (?P<limit>\d+) (input )?image
    - too many images(\D*(up to|at most|max\w*|limit)\D{0,12}(?P<other_limit>\d+))?
  seen:
    - [Groq, 400, "Too many images provided. This model supports up to 3 images."]
    - [vLLM, 400, "At most 3 image(s) may be provided in one request."]

- meaning: too_long
  words:
    - context[ _](length|limit|size|window)|(?<!took )(?<!taking )too long
    - too many tokens|maximum (model length|prompt length|number of tokens)|reduce the length
    - range of input length|token limit|less than \d+ tokens
    - max_new_tokens`? must be <=|max_tokens must be at least 1, got -
  seen:
    - [OpenAI, 400, "This model's maximum context length is 8192 tokens."]
    - [Anthropic, 400, "prompt is too long: 210000 tokens > 200000 maximum"]
    - [Gemini, 400, "The input token count exceeds the maximum number of tokens allowed."]
    - [xAI, 400, "This model's maximum prompt length is 131072."]
    - [DashScope, 400, "Range of input length should be [1, 30720]"]
    - [Kimi, 400, "Your request exceeded model token limit: 8192"]
    - [llama.cpp, 400, "The request exceeds the available context size."]
    - [Ollama, 400, "the input length exceeds the context length"]

- meaning: too_many_bytes
  status: [413]
  seen:
    - [Many, 413, "Request Entity Too Large"]

- meaning: too_many_bytes
  status: [400, 422]
  words:
    - (image|payload|body).*(too (large|big)|exceed)|request too large
  seen:
    - [Anthropic, 400, "image exceeds 5 MB maximum"]

- meaning: cannot_see
  status: [400, 404, 415, 422, 500]
  words:
    - (not|n't) (support|accept|allow) (for )?(image|vision|multi-?modal)s?\b(?![ _](format|type|size))
    - (images?|image[ _](input|url|content)s?|vision|multi-?modal)\W+((is|are) )?(not|only) (supported|enabled)
    - not a (multi-?modal|vision|vlm)|no endpoints.*image|unknown variant .image_url
    - content\W* must be a string
  seen:
    - [llama.cpp, 500, "image input is not supported - hint: provide the mmproj"]
    - [OpenRouter, 404, "No endpoints found that support image input"]
    - [OpenAI, 400, "Invalid content type. image_url is only supported by certain models."]
    - [Groq, 400, "messages[1].content must be a string"]
    - [DeepSeek, 400, "unknown variant `image_url`, expected `text`"]
    - [vLLM, 400, "This is not a multimodal model"]

- meaning: renamed_max_tokens
  status: [400, 422]
  words:
    - \bmax_tokens\b.*\bmax_completion_tokens|max_completion_tokens\b.*\bmax_tokens
  seen:
    - [OpenAI, 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."]

- meaning: refused_field
  status: [400]
  words:
    - does not support thinking
  field: reasoning_effort
  seen:
    - [Ollama, 400, '"llama3.2" does not support thinking']

- meaning: refused_field
  status: [400]
  words:
    - \bstreaming\b
  field: stream
  seen:
    - [Groq, 400, "This response format does not support streaming."]

- meaning: no_such_model
  status: [404]
  seen:
    - [Azure, 404, "The deployment does not exist. [DeploymentNotFound]"]

- meaning: no_such_model
  status: [400]
  words:
    - model_not_found|not a valid model|invalid model|unknown model|supported API model names
    - \bmodel\b\W+(\S+ )?(does not|not) (exist|found)
  seen:
    - [OpenAI, 400, "The requested model 'gpt-x' does not exist. [model_not_found]"]
    - [OpenRouter, 400, "org/name is not a valid model ID"]
    - [DeepSeek, 400, "Model Not Exist"]

# A refusal that no row above explains is searched for the name of an optional field.
- meaning: refused_field
  status: [400, 415, 422]
  seen:
    - [OpenAI, 400, "Unsupported value: 'temperature' does not support 0 with this model."]
    - [OpenAI, 400, "Your organization must be verified to stream this model. [stream]"]
    - [Mistral, 422, "Extra inputs are not permitted [body.stream_options]"]

# The server

- meaning: cannot_load
  status: [500]
  words:
    - runner process has terminated|requires more system memory|(unable|failed) to load model
  seen:
    - [Ollama, 500, "llama runner process has terminated: signal arrived during cgo execution"]
    - [Ollama, 500, "model requires more system memory (9.1 GiB) than is available (5.2 GiB)"]

- meaning: temporary
  status: [200, 408, 409, 424, 425, 498, 499, 500, 502, 503, 504, 520, 521, 522, 523, 524, 529]
  seen:
    - [Hugging Face, 504, "Gateway Time-out"]
    - [Anthropic, 529, "Overloaded"]
    - [Groq, 498, "The flex tier is at capacity."]
    - [llama.cpp, 503, "Loading model"]
