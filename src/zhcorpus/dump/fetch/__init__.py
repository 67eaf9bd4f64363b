"""Finding a dump on the dump site, and downloading it."""
