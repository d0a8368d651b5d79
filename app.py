"""Starts the page: `python app.py`."""

from ui.page import launch

if __name__ == "__main__":
    launch()
