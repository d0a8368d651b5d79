"""From the positions of words to tables: cells, panels, columns, rows, then pages joined."""
