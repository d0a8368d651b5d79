"""Turn the value that the agent returned into the text that is scored."""
