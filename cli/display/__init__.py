"""How runs, comparisons and figures look in a terminal."""
