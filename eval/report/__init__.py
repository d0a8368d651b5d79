"""Reports on a run: its figures, the causes of its misses, comparisons and exports."""
