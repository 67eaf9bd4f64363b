"""The corpus: its columns, the steps that make its shards, and exporting it."""
