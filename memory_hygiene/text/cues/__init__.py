"""The words that tell what a clause is, one data file for each language."""
