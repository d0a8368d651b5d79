"""Whether an answer counts as right, with one module for each scorer."""
