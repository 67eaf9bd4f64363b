"""Tables and infoboxes. `resolve.py` decides what becomes of each."""
