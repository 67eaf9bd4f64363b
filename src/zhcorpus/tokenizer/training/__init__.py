"""Training a tokenizer. The folder is not called `train`, which would hide the public function of that name."""
