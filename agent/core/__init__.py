"""What every part of the agent uses: settings, errors, the answer, usage and limits."""
