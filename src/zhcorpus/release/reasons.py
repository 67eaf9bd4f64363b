"""Why a page is not in the corpus: the keys of the manifest's `counts.dropped`, with their labels."""

# These are in the order in which the steps find out.
REASONS = {
    "other_namespace": "Pages in other namespaces",
    "redirect": "Redirects",
    "deleted_text": "Deleted text",
    "missing_text": "Text missing from the dump",
    "disambiguation": "Disambiguation pages",
    "empty": "No prose",
    "failed": "Could not be read or cleaned",
    "too_short": "Shorter than --min-chars",
    "excluded_category": "In an excluded category",
    "duplicate": "Exact duplicates",
    "similar": "Near-identical, beyond --max-similar",
}
FILTER_REASONS = ("too_short", "excluded_category", "similar")  # These drop nothing unless the user asks for it.
