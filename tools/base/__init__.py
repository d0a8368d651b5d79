"""What every tool stands on: errors, the workspace and child processes."""
