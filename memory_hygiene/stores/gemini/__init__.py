"""Gemini CLI: GEMINI.md, and for each project an index with topic files, as Claude Code has but with no limit."""
