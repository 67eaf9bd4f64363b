"""What the dump knows besides its articles: templates, conversion groups, and which pages exist."""
