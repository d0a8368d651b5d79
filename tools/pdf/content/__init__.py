"""What PDFium finds in a file: pages, words, ruling lines and annotations."""
