"""From the value that the agent returned to the text that is scored."""
