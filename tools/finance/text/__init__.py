"""What the words of a report mean: titles, labels, periods and units."""
