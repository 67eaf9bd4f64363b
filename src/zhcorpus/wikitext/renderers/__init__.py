"""What the templates in our tables show, for those that need code."""
