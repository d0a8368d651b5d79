"""Someone else's agent: finding its code, running it in a child process, and recording it."""
