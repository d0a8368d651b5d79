"""Reading the 16 keys and the standard lines."""
