"""The path `zhcorpus.runtime.guard:prefect_server`, which compose files give to uvicorn. It must stay."""

from zhcorpus.runtime.server.guard import prefect_server

__all__ = ["prefect_server"]
