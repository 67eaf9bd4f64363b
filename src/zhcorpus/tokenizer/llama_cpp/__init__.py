"""Writing a tokenizer, alone or with its model, as a GGUF file that llama.cpp runs with the same ids."""
