"""One module for each host: how its memory is found, read, counted and rewritten."""
