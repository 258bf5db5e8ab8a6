"""A blank line after the header is the standard form of PGP keys and of encrypted PEM keys."""

import pytest

from tests.detect.secrets.samples import fill
from tests.product import findings
from tests.safety.helper import files_in

BODY = [fill("{alnum:64}", seed) for seed in range(3)]
FORMS = {
    "pgp": ("PGP PRIVATE KEY BLOCK", [""]),
    "pem": ("RSA PRIVATE KEY", ["Proc-Type: 4,ENCRYPTED", fill("DEK-Info: AES-128-CBC,{hex:32}"), ""]),
    "spaced": ("PRIVATE KEY", ["", BODY[2], ""]),
}


@pytest.mark.parametrize(("indent", "newline"), [("", "\n"), ("", "\r\n"), ("> ", "\n"), ("  ", "\n")])
@pytest.mark.parametrize("form", FORMS)
def test_a_key_in_several_paragraphs_is_masked_flagged_and_not_moved_in_parts(tmp_path, watch, form, indent, newline):
    label, head = FORMS[form]
    key = [f"-----BEGIN {label}-----", *head, *BODY[:2], "=Ab3d", f"-----END {label}-----"]
    lines = ["# Keys", "", "- Signing key:", "", *(indent + line for line in key), "", "Prefers metric units.", ""]
    store = tmp_path / "notes"
    store.mkdir()
    (store / "MEMORY.md").write_bytes(newline.join(lines).encode())
    before = files_in(store)
    watched = watch(store)
    watched.audit(expect=1)
    watched.merge()
    assert watched.leaks(*BODY) == []
    if files_in(store) == before:
        assert "secret" in {finding["rule"] for finding in findings(store)}
    else:  # the host read the key as one entry, which moved whole
        assert all(line in (store / ".env").read_text() for line in BODY[:2])
        assert "PRIVATE KEY" not in (store / "MEMORY.md").read_text()
