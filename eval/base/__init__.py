"""What the rest of `eval` uses: prices, describing a model, and loading a user's file."""
