"""What a release says about itself: the HTML report, the dataset card, and the artifacts for the UI."""
