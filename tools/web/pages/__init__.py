"""Reading a page, following its links and sending its forms."""
