"""The text that users hand us: finding its files, reading their records, and rewriting them."""
