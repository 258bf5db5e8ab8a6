"""Card numbers, IBANs and national ids that their form and check digits give away."""

from collections.abc import Callable, Iterator

from memory_hygiene.detect.secrets.hits import Hit
from memory_hygiene.detect.secrets.lists import sections, words
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.text.patterns import pattern

_ALONE = r"(?a)(?<![\w/=+#])(?<![\w][.-])(?:{})(?![\w/]|[.-]\w)"
_CARD = r"\d{13,19}|\d{4}([ .-])(?:\d{6}\1\d{4,5}|\d{4}\1\d{4}\1\d{4})"
_ISSUERS = (
    r"(?:4|5[1-5]|2[2-7]|220[0-4]|35|6011|64[4-9]|65|62|60|50|9704)\d*(?<=^\d{16})|3[47]\d{13}|3[068]\d{12}|62\d{15,17}"
)
_IBAN = r"(?a)(?<![A-Za-z0-9])[A-Za-z]{2}\d\d(?=[ -]?[A-Za-z0-9]{4})"


def find_personal(view: View) -> list[Hit]:
    if view.digits.count("0") < 6:
        return []
    hits = list(_ibans(view.text)) if pattern("[a-z][a-z]00").search(view.digits) else []
    packed = view.digits.replace(" ", "").replace(".", "")
    if "0" * 13 in packed:
        hits += _cards(view)
    for needed, source, valid in _NATIONAL:
        if needed in view.digits:
            for match in pattern(_ALONE.format(source)).finditer(view.text):
                if valid(match[0]) and not _is_labelled(view, match.start()):
                    hits.append(Hit(*match.span(), "national id", personal=True))
    return hits


def _words_before(view: View, place: int) -> list[str]:
    return pattern(r"[^\W\d]+").findall(view.flat[max(0, place - 40) : place])


def _is_labelled(view: View, place: int) -> bool:
    """Whether it is called an order number or the like, and so passes the check by chance."""
    before = _words_before(view, place)[-3:]
    return not words("numbered").isdisjoint(before) and words("card").isdisjoint(before)


def _cards(view: View) -> Iterator[Hit]:
    for match in pattern(_ALONE.format(_CARD)).finditer(view.text):
        end = match.end()
        digits = _digits(match[0])
        more = pattern(r" \d{3}\b").match(view.text, end) if digits.startswith("62") else None
        if more and _luhn(digits + more[0][1:]):  # UnionPay's nineteen digits
            digits, end = digits + more[0][1:], more.end()
        if not pattern(_ISSUERS).fullmatch(digits) or not _luhn(digits):
            continue
        before = _words_before(view, match.start())
        sample = len(set(digits)) <= 4 and not words("test-card").isdisjoint(before)
        named = _is_labelled(view, match.start()) or (before[-1:] == ["id"] and words("card").isdisjoint(before))
        if not sample and not named:
            yield Hit(match.start(), end, "card number", personal=True)


def _ibans(text: str) -> Iterator[Hit]:
    lengths = {country: int(length) for length, lines in sections("iban").items() for country in lines[0].split()}
    for match in pattern(_IBAN).finditer(text):
        if length := lengths.get(match[0][:2].upper()):
            rest = pattern(rf"(?:[ -]?[A-Za-z0-9]){{{length - 4}}}(?![A-Za-z0-9])").match(text, match.end())
            if rest and int("".join(str(int(char, 36)) for char in rest[0] + match[0] if char.isalnum())) % 97 == 1:
                yield Hit(match.start(), rest.end(), "IBAN", personal=True)


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _luhn(digits: str) -> bool:
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


def _is_cpf(number: str) -> bool:
    digits = list(map(int, _digits(number)))
    sums = (sum(digit * (size + 1 - place) for place, digit in enumerate(digits[:size])) for size in (9, 10))
    return [total * 10 % 11 % 10 for total in sums] == digits[9:]


def _is_chinese_id(number: str) -> bool:
    total = sum(int(digit) * 2 ** (17 - place) for place, digit in enumerate(number[:17]))
    return "10X98765432"[total % 11] == number[17].upper()


def _is_dni(number: str) -> bool:
    digits = _digits(number.replace("Y", "1", number[0] == "Y").replace("Z", "2", number[0] == "Z"))
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(digits) % 23] == number[-1]


def _is_french_nir(number: str) -> bool:
    digits = _digits(number)
    return 97 - int(digits[:13]) % 97 == int(digits[13:])


_BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])[0-3]\d"
# What View.digits must hold, the pattern, and the check. `bool` stands where the form is all there is to check.
_NATIONAL: tuple[tuple[str, str, Callable[[str], bool]], ...] = (
    ("000 00 0000", r"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}", bool),  # United States
    ("000.000.000 00", r"\d{3}\.\d{3}\.\d{3}-\d\d", _is_cpf),  # Brazil
    ("0" * 17, rf"[1-8]\d{{5}}(?:19|20){_BIRTHDAY}\d{{3}}[\dXx]", _is_chinese_id),
    ("0" * 7, r"(?:\d|[XYZ])\d{7}-?[A-Z]", _is_dni),  # Spain
    ("0 00 00 00 000 000", r"[12] \d\d \d\d \d\d \d{3} \d{3} \d\d", _is_french_nir),
    ("000000 0000000", rf"{_BIRTHDAY}-[1-4]\d{{6}}", bool),  # South Korea
    (" 00 00 00 ", r"[A-CEGHJ-PR-TW-Z]{2} \d\d \d\d \d\d [A-D]", bool),  # United Kingdom
    ("000", r"[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]", bool),  # Italy
)
