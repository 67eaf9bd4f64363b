"""Wikitext before any template is expanded: its comments and tags, its calls, and what can be left unexpanded."""
