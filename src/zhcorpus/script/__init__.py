"""Script conversion: OpenCC, repairs for mixed text, and the wiki's variant rules."""
