"""Where the task for each shard runs: in processes on this machine, or on a Dask cluster."""
