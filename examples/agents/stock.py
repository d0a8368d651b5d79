"""A stock smolagents `CodeAgent`, on the model that `--model` and `--base-url` name."""

import os
import sys

from smolagents import CodeAgent, InferenceClientModel, VisitWebpageTool, WebSearchTool

name = os.getenv("GAIA_AGENT_MODEL") or sys.exit("Name a model with --model.")
if url := os.getenv("GAIA_AGENT_BASE_URL"):
    # Without some key, that server would be sent your Hugging Face token.
    model = InferenceClientModel(url, api_key=os.getenv("GAIA_AGENT_API_KEY", "none"), model=name)
    model.model_id = name
else:
    model = InferenceClientModel(name)

agent = CodeAgent(
    tools=[WebSearchTool(), VisitWebpageTool()],
    model=model,
    additional_authorized_imports=["pandas"],
)
