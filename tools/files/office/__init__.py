"""Word processors' and presentation programs' files, and the parts that they share with sheets."""
