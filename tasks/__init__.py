"""Prefect tasks: retries, caching and artifacts around the steps of the library."""
