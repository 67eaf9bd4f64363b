"""Markup to text. `article.Article` runs the stages in order."""
