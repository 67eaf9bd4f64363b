"""Putting any tokenizer to work: comparing, extending and converting it."""
