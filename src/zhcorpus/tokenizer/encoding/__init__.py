"""Turning text into the files of ids that a training loop reads."""
