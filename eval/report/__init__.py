"""What a run comes to: its figures, its misses, comparisons, and files to hand on."""
