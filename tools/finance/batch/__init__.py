"""Reading many reports, each in a sandboxed child process."""
