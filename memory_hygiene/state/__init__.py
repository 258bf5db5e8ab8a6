"""Everything that writes: the journal, the git history and the ledger."""
