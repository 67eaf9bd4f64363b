"""A release as records for other programs: whole articles or pieces, all of them or only what has changed."""
