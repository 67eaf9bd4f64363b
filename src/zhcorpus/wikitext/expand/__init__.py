"""The first stage: templates and parser functions are replaced by the wikitext that they stand for."""
