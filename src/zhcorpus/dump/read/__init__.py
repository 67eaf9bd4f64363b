"""Reading a dump: its compression, its byte ranges and its pages."""
