"""A release: its plan, the cached work behind it, its manifest, and the store that keeps it."""
