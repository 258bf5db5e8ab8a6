"""Claude Code's auto memory: an index that is always loaded, and topic files that are read on demand."""

from memory_hygiene.stores.claude_code.host import ClaudeCodeHost

__all__ = ["ClaudeCodeHost"]
