"""The optional second opinion of a language model. It adds findings and suggestions, and never clears one."""

from memory_hygiene.judge.advice import Advice
from memory_hygiene.judge.pairs import Pair
from memory_hygiene.judge.providers import Usage
from memory_hygiene.judge.session import Judge, connect
from memory_hygiene.judge.verdicts import Verdict

__all__ = ["Advice", "Judge", "Pair", "Usage", "Verdict", "connect"]
