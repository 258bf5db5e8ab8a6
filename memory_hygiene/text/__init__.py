"""Pure functions of text: clauses, dates, cues, overlap, secrets, poison and tokens."""
