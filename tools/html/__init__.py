"""HTML to Markdown. A page is untrusted, so the agent runs this in a sandboxed child process."""
