"""The workflows that change a store: Read, Propose, Dedupe, Commit, and their reversals."""
