"""Plain Markdown, and the parser and splicer that Claude Code and OpenClaw share."""

from memory_hygiene.stores.markdown.host import MarkdownHost

__all__ = ["MarkdownHost"]
