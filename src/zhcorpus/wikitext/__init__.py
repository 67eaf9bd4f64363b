"""From one page's wikitext to its text. `cleaner.py` lists the steps."""
