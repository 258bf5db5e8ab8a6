"""Claude Code's auto memory: an index that is always loaded, and topic files that are read on demand."""
