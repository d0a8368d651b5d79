"""Finding the statements in a PDF, and working out the structure of each."""
