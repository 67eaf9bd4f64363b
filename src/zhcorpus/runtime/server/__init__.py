"""The local Prefect server of a data directory, its guard, and `zhcorpus serve`."""
