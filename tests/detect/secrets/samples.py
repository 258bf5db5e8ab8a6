"""Reads the model-labelled cases: one a line, each value to be masked between ⟦ and ⟧.

{alnum:N}, {upper:N}, {hex:N} and {digits:N} are filled in here, so that no file holds a key-shaped string.
⏎ is a line break, and ‹context› at the start is the header row or heading path.
"""

import random
import re
import string
from pathlib import Path

ALPHABETS = {
    "alnum": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase + "234567",
    "hex": "0123456789abcdef",
    "digits": string.digits,
}


def fill(template, seed=0):
    rng = random.Random(f"{seed}{template}")
    return re.sub(
        r"\{(alnum|upper|hex|digits):(\d+)\}", lambda m: "".join(rng.choices(ALPHABETS[m[1]], k=int(m[2]))), template
    )


def parse(line, seed=0):
    """The text, its context, and the values in it."""
    context, marked = re.fullmatch(r"(?s)(?:‹(.*?)›)?(.*)", fill(line, seed).replace("⏎", "\n")).groups("")
    return re.sub("[⟦⟧]", "", marked), context, re.findall(r"(?s)⟦(.*?)⟧", marked)


def cases(name):
    lines = (Path(__file__).parent / "cases" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("//")]
