"""The table of hosts. Their code, under stores/, is named and not imported, so that an unused one costs no time."""

from typing import NamedTuple


class HostRow(NamedTuple):
    host: str  # its subclass of Host
    finder: str | None = None  # lists its stores on this machine
    folders: str | None = None  # a glob for the stores that the finder misses once their files are gone
    remote: bool = False


# A path is tried on each in turn, so the most particular comes first.
HOSTS = {
    "codex": HostRow("codex.host.CodexHost", "codex.places.homes"),
    "gemini": HostRow("gemini.host.GeminiHost", "gemini.places.stores", ".gemini/tmp/*/memory"),
    "hermes": HostRow("hermes.host.HermesHost", "hermes.home.homes"),
    "export": HostRow("export.host.ExportHost"),
    "openclaw": HostRow("openclaw.host.OpenClawHost", "openclaw.places.workspaces"),
    "claude-code": HostRow("claude_code.host.ClaudeCodeHost", "claude_code.places.stores", "projects/*/memory"),
    "markdown": HostRow("markdown.host.MarkdownHost"),
    "anthropic": HostRow("anthropic.host.AnthropicHost", remote=True),
}
# Each lists the folders that hold an agent's transcripts, whether or not it has any memory.
AGENT_FOLDERS = (
    "hermes.home.homes", "openclaw.places.state_folders", "claude_code.places.config_folders",
    "codex.places.installed", "gemini.places.installed",
)  # fmt: skip
LOCAL_HOSTS = tuple(name for name, row in HOSTS.items() if not row.remote)


def is_remote(path: str) -> bool:
    return any(row.remote and path.startswith(f"{name}:") for name, row in HOSTS.items())
