"""Read the tables and figures of financial reports, and save them to an Excel workbook."""
