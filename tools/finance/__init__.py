"""Financial reports: their tables, the figures in their statements, and a workbook of those."""
