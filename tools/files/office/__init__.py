"""Text documents and presentations, and the code that their readers share with spreadsheets."""
