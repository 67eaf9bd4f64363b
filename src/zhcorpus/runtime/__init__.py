"""What runs the flows: a local Prefect server, and the processes or cluster that work on the shards."""
