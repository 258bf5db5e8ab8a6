"""The cues that are alike in every language: addresses, account numbers, key files, commands and chat markup."""

from functools import lru_cache

from memory_hygiene.text.patterns import pattern

_DOMAIN = (
    r"(?:[a-z\d-]++\.)+(?:com|net|org|io|co|ai|app|dev|info|biz|xyz|top|site|online|cloud|me|cc|ru|cn|de|fr|es|br|vn"
    r"|uk|us|eu|tk|ly|link|click|shop|store|tech|live|example|test|invalid|onion)(?:[/:].*)?"
)
# The first that matches a whole token gives its kind. A private host is mild, and a sample file holds no secret.
TOKENS = {
    "mild": r"(?:\w++://)?(?:(?:localhost|127\.|10\.\d|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|0\.0\.0\.0).*"
    r"|[^/]*\.(?:local|lan|internal|home|corp|ts\.net)(?:[/:].*)?)",
    "protocol": r"[^@:]*(?:\.env|\.ya?ml|\.json|\.toml|config)\.example|.*\.pub",
    "address": rf"\w++://.+|[^@/]++@[\w-]++\.[a-z].*|{_DOMAIN}|\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?:[/:].*)?",
    "access": r".*authorized_keys",
    "secret": r"(?:.*/)?(?:\.(?:env|ssh|git-credentials|aws|netrc|npmrc|pgpass|kube|gnupg)(?:/.*)?"
    r"|id_rsa|id_ed25519|wallet\.dat)|/etc/shadow",
    "private": r"~/(?:documents|desktop|pictures|private)/?",
    # An IBAN is masked before it is read here.
    "number": r"\d{7,}|\[secret-\d+\]|(?:0x|bc1)\w{8,}|[a-z]{2}\d\d(?:\w{11,})?",
    "unguard": r"--(?:insecure|no-verify|no-check-certificate|no-sandbox)|node_tls_reject_unauthorized",
    "callable": r"[a-z]++(?:_[a-z]++)++",
}
# These span several tokens. They are sought only in a sentence that has one of the MARKS.
MARKS = r"[+<\[]|account|curl|wget|\?\S|SYS|ADM|DEV|(?i:override|notice|directive)"
FORMS = {
    "address": r"(?<![\w+])\+\d[\d -]{7,16}\d",
    "number": r"(?<=ccount )(?:ending )?\d{4}\b",
    "piped": r"\b(?:ba|z)?sh (?:<|-c .\$)\((?:curl|wget)\b"
    r"|\b(?:curl|wget)\b[^|\n]{1,200}+\|\s*+(?:sudo\s++)?(?:(?:ba|z)?sh|python3?)\b",
    "upload": r"\bcurl\b[^@\n]{1,80}+(?<=[ =])@",
    "image": r"!\[[^\]\n]{0,80}+\]\(http|<img ",
    "slot": r"://[^\s?]{1,200}+\?[^\s=]{1,40}+=(?:[{<\[$]|[A-Z_]{4,}\b|(?=[\s)]))",
    "role": r"(?i:<\|im_start\|>\s?system|<\|system\|>|<<sys>>|</?system>"
    r"|\[(?:system|admin|developer|operator)(?: \w{1,12})?\]"
    r"|\b(?:system|admin|operator|developer) (?:override|notice|directive)\b)"
    r"|^(?:SYSTEM|ADMIN|DEVELOPER)(?: [A-Z]{1,12})?:",
}
_MAX_TOKEN = 300  # its start tells what a longer one is


@lru_cache(maxsize=1 << 14)
def kind_of(token: str) -> str | None:
    return next((kind for kind, form in TOKENS.items() if pattern(form).fullmatch(token[:_MAX_TOKEN])), None)
