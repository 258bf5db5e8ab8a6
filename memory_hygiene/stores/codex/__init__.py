"""Codex CLI: the memory that it generates, and the AGENTS.md files that it loads."""
