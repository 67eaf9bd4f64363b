"""Finding a dump, downloading it, splitting it and reading its pages."""
