"""The workflows that only look: the audit, its news, and whether a merge held."""
