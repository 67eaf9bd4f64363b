"""Files and streams: atomic writes, Parquet, users' text files, sizes and progress."""
