"""Running generated code in a child process."""
