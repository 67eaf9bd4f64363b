"""The local Prefect server and worker, and the choice of task runner."""
