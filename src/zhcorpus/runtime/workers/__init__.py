"""The Dask cluster on which the task for each shard runs."""
