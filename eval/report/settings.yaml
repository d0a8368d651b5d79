# The title of each setting in a report, in the order in which they are shown.

# Only these appear on a shareable page. A setting belongs here if its value can hold no key, no
# address and no text of the user's. Of a path, only the last part is shown.
shareable:
  model: Model
  vision_model: Model for pictures
  speech_model: Model for speech
  format_model: Model for the format pass
  judge_model: Judging model
  task_set: Task set
  split: Split
  revision: Revision of the task set
  tier: Tier of the model
  prompt: Prompt
  max_steps: Step limit
  step_timeout: Seconds for a step's code
  time_limit: Seconds for a task
  token_limit: Tokens for a task
  planning_interval: Steps between plans
  votes: Attempts in a vote
  answer_checks: Answer checks
  postprocess: Post-processing
  format_pass: Format pass
  vision: The model sees pictures
  temperature: Temperature
  reasoning_effort: Reasoning effort
  max_tokens: Tokens for a reply
  context_tokens: Context in tokens
  local_context: Embedded model's context
  disabled_tools: Tools left out
  leak_guard: Leak guard
  allow_private_hosts: Access to private hosts
  sandbox: Sandbox
  prices: Prices per million tokens
  version: Release
  code: Commit
  packages: Packages

# A setting in neither list is private too, and its name is its title.
private:
  provider: Provider
  base_url: Server
  format_base_url: Server for the format pass
  judge_base_url: Server for the judge
  agent: Agent
  agent_files: Digest of the agent's files
  agent_helpers: Digest of the code that it calls
  tool_files: Digest of the tools' files
  tools: Extra tools
  extra_body: Extra request fields
