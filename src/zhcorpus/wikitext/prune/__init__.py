"""The rules that decide, on the document, what is dropped."""
