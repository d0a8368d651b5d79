"""The table finder. `find.py` has its steps in order."""
