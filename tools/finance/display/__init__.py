"""What the terminal and the page show of a report: its lines, and its pages as pictures."""
