"""The corpus: its schema, its shards, the selection of articles, and releases."""
