"""One module for each tab of the page, and their base class."""
