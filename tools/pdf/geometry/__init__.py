"""Text with positions, from a PDF or from OCR, and how it forms lines."""
