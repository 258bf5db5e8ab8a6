"""Where text goes when it leaves memory: its path, whether that path is allowed, and the file's new text."""
