"""Long Markdown texts: their outline, parts and passages, and ranking those for a query."""
