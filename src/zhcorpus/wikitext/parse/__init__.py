"""The second stage: expanded wikitext becomes a `Document`."""
