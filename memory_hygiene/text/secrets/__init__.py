"""Finds secrets and personal data. Use it through `memory_hygiene.text.masking`."""

from memory_hygiene.text.secrets.hits import Hit
from memory_hygiene.text.secrets.lists import pattern
from memory_hygiene.text.secrets.vendors import find_vendor_keys
from memory_hygiene.text.secrets.view import View


def find_secrets(view: View, context: str) -> list[Hit]:
    prose = pattern(r"(?i)\b(?:password|pwd)(?: is |: ?|=| )(?=\S{0,40}\d)(\S*[^\s.,])").finditer(view.text)
    return find_vendor_keys(view) + [Hit(*match.span(1), "password") for match in prose]
