"""From the cells of a sheet or a CSV file to tables that are safe to compute with."""
