"""Values to text, one module for each format. Nothing here reads or writes a file."""
