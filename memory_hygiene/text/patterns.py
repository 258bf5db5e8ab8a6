"""Regular expressions that are compiled on first use, and not at import."""

import re
from functools import cache


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)
