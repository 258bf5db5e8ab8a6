"""An OpenClaw workspace: MEMORY.md and USER.md in the prompt, daily notes and skills beside them."""
