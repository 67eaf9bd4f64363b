"""The last stage: a `Document` becomes text."""
