"""A run without Prefect: its plan, the outputs of its steps in `work/`, and the release that is made of them."""
