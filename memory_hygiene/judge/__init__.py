"""The optional second opinion of a language model. It never writes, approves, or clears poison or a secret."""

from memory_hygiene.judge.providers import Usage
from memory_hygiene.judge.session import Judge, connect
from memory_hygiene.judge.verdicts import Verdict

__all__ = ["Judge", "Usage", "Verdict", "connect"]
