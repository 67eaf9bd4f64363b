"""Copying a release to a bucket or to the Hugging Face hub."""
