"""Putting any tokenizer to work: comparing, extending, converting and encoding."""
