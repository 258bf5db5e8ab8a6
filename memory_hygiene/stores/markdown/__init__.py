"""Plain Markdown, and the parser and splicer that Claude Code and OpenClaw share."""
