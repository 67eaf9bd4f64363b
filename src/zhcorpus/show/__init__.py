"""`zhcorpus show`: what became of one page, from a release and the files that its run left in `work/`."""
