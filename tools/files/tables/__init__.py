"""Turn the cells of a sheet or a CSV file into tables that are safe to compute with."""
