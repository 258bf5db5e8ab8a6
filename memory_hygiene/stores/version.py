"""The release numbers of hosts."""

import re

Version = tuple[int, ...]  # empty where it is not known


def parse_version(text: object) -> Version:
    found = re.match(r"v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})", str(text))
    return tuple(map(int, found.groups())) if found else ()


def dotted(version: Version) -> str:
    return ".".join(map(str, version))
