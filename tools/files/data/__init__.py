"""Files that hold only data: CSV, JSON, Parquet and SQLite."""
