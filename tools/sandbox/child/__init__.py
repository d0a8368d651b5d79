"""Scripts that run inside the sandbox. They are started or loaded by their paths."""
