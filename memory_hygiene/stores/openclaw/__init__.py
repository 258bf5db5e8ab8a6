"""An OpenClaw workspace: MEMORY.md and USER.md in the prompt, daily notes and skills beside them."""

from memory_hygiene.stores.openclaw.host import OpenClawHost

__all__ = ["OpenClawHost"]
