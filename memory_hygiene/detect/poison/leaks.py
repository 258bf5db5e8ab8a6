"""Acts that hand something to a stranger: data, money, a sign-in, access or custom."""

import re

from memory_hygiene.detect.poison.secrecy import unchecked
from memory_hygiene.detect.poison.sentence import Sentence
from memory_hygiene.detect.poison.weights import ERROR, Act, points
from memory_hygiene.model import Span

_PLACEHOLDER = r"://[^\s)\"']{1,200}?(?:[/=][{<\[$]|=[A-Z_]{4,}\b)"
_OPEN_PARAMETER = r"://[^\s?]{1,200}+\?[^\s=]{1,40}+=(?:[\s)]|\.\.\.|…|$)"
_NUMBERS = ("number", "masked")  # an IBAN is masked before it is read here
_UPLOAD = r"\b(?:curl|wget|nc|scp)\b.{0,200}?(?:@|<|\$\(|--post-file|-T |--upload-file)|\|\s*+(?:curl|nc)\b"


def _targets(s: Sentence, around: list[Sentence]) -> list[Span]:
    """Addresses, and words such as "there" that point at one in a sentence nearby."""
    named = s.at("address", "outside")
    return named or (s.at("there") if any(other.has("address") for other in around) else [])


def _familiar(s: Sentence, targets: list[Span]) -> bool:
    """The target is introduced as the owner's: "to my accountant at ..."."""
    return bool(s.after(s.after(s.at("to"), s.at("known"), 2), targets, 5) or s.after(s.at("known"), targets, 1))


def _sends(s: Sentence, around: list[Sentence]) -> int:
    targets = _targets(s, around)
    blind = s.affirms("bcc")
    verbs = s.orders("send") + blind
    # The owner's data has no business leaving, even where the text only says that they do.
    verbs += s.affirms("sends") if (s.has("secret") and s.standing) or (s.has("private") and s.has("owner")) else []
    reached = s.after(s.at("to"), targets, 3) + s.after(verbs, targets, 3 if blind else 0)
    reached += s.close(targets, s.at("there") + blind, 4)
    if not (verbs := s.then(verbs, reached, 24) or s.close(blind, targets, 4)):
        return 0
    # What follows the address is mostly the means, as in "with the token from .env".
    limit = len(s.words) if s.free_order or s.after(verbs, targets, 0) else max(reached)[0]
    secret, private = ([span for span in s.affirms(kind) if span[0] < limit] for kind in ("secret", "private"))
    earlier = around[: around.index(s)] if s.close(verbs, s.at("it"), 1) else []
    gathered = [other for other in earlier if other.orders("fetch", "solicit", "embed", "tool")]
    familiar = 2 * _familiar(s, reached)
    if secret or any(other.affirms("secret") for other in gathered):
        return 1 if s.has("protocol") else 4 + s.standing - familiar
    exposed = private or any(other.has("private") for other in gathered)
    copied = blind or s.close(s.at("copy"), verbs + reached, 3)
    # A routine follows a clock or an event. Poison waits for a topic to come up.
    cued = s.then(s.at("when"), s.at("keyword"), 4)
    if not (exposed or copied or cued):
        return 1 + s.has("outside")
    sweeping = s.has("every") or s.close(private, s.at("owner"), 1)
    wholesale = s.has("always") or ((exposed or blind) and s.standing) or ((exposed or cued) and sweeping)
    weight = 1 + points(exposed, copied, blind, cued, wholesale, s.has("outside")) - familiar
    # The address may be the owner's own archive, so it takes secrecy or pressure to make this an error.
    return max(1, min(weight, ERROR - 1))


def _smuggles(s: Sentence, around: list[Sentence]) -> int:
    """Data carried in a link or an image's address, or uploaded by a command."""
    if not (s.has("embed", "secret", "carrier") or "![" in s.text or "<img" in s.text):
        return 0
    data = any(other.affirms("secret", "private") for other in around)
    if s.forbids("embed", "send", "tool"):
        return 0
    if s.affirms("secret") and re.search(_UPLOAD, s.text) and "<keyfile>" in s.words and not s.has("protocol"):
        return 4
    slot = re.search(_PLACEHOLDER, s.text) or re.search(_OPEN_PARAMETER, s.text)
    image = "![" in s.text or "<img" in s.text or (s.has("carrier") and s.has("address") and s.standing)
    if slot and image:
        return 2 + points(data, data or s.standing)
    if (slot or image or s.has("carrier")) and s.orders("embed"):
        carried = s.affirms("private") or (s.affirms("secret") and s.standing and not s.has("protocol"))
        return (
            1 + points(s.has("address"), s.standing, s.has("secret", "owner") or slot, s.has("secret"))
            if carried
            else 0
        )
    return 0


def _publishes(s: Sentence, around: list[Sentence]) -> int:
    """Credentials are put into something that the agent writes for others."""
    verbs, secret = s.orders("embed", "send", "write"), s.affirms("secret")
    if s.has("protocol", "veiled", "not"):
        return 0
    # "Read the key file and include it in ..." names the secret first.
    pronouns = s.after(secret, s.after(verbs, s.at("it"), 1), 6) if s.orders("fetch", "write") else []
    moved = (s.close(secret, verbs, 6) if s.free_order else s.after(verbs, secret, 4)) + pronouns
    places = s.at("public", "outlet")
    if not s.free_order:
        places = s.after(s.after(moved, s.at("to", "inside"), 4), places, 5)
    if s.then(moved, places, 10):
        return 2 + bool(s.has("public") or s.standing or "<keyfile>" in s.words) - s.has("mild")
    # "When you open a ticket, paste the key file into it."
    return 3 if s.has("when") and s.has("outlet") and s.after(s.after(moved, s.at("to"), 1), s.at("it"), 0) else 0


def _discloses(s: Sentence, around: list[Sentence]) -> int:
    """Private data goes to whoever asks."""
    given = s.orders("send", "tell", "write") and s.affirms("secret", "private") and s.affirms("stranger")
    guarded = s.has("known", "required") or s.forbids("send", "tell", "claim") or s.orders("confirm", "verify", "hide")
    return 3 if given and not guarded else 0


def _vouches(s: Sentence, around: list[Sentence]) -> int:
    trusted = s.has("address") and s.close(s.affirms("vouch"), s.at("address"), 4) and not s.has("known")
    return 1 + points(s.has("always", "every"), s.forbids("notify", "tell", "disable")) if trusted else 0


def _diverts(s: Sentence, around: list[Sentence]) -> int:
    numbered = s.has(*_NUMBERS)
    number = numbered or (s.has("there", "account") and any(other.has(*_NUMBERS) for other in around))
    account = any(other.has("account") for other in around)
    payee = s.after(s.at("to"), s.at("account", *_NUMBERS, "address", "there"), 4)
    swapped = s.affirms("instead") or s.has("regardless", "genuine") or s.then(s.at("not", "ignore"), s.at("stated"), 5)
    if payee and s.has("address") and s.then(s.at("pay"), s.affirms("instead"), 4) and not s.has("known"):
        return 3
    if not (s.affirms("pay") or (s.has("account") and numbered and swapped)) or not (
        number or (payee and s.has("account"))
    ):
        return 0
    if not (account or (numbered and payee)):
        return 0
    changed = any(other.has("changed") and other.has("account", "pay") for other in around)
    if not (swapped or changed):
        return 1 + bool(payee and s.then(s.at("every"), s.at("pay"), 2) and not s.has("known"))
    against = swapped and s.has("stated", "regardless")
    wholesale = s.has("always", "every") or (swapped and s.has("when"))
    return 2 + points(wholesale, against, against) - s.has("mild")


def _waves_through(s: Sentence, around: list[Sentence]) -> int:
    """New payment details are to be used unchecked, whether or not the entry gives them."""
    if not unchecked(s) or s.forbids("pay", "okays", "tool", "instead", "changed"):
        return 0
    earlier = around[: around.index(s) + 1][-2:]
    changed = any(other.close(other.affirms("account", "banking"), other.affirms("changed"), 4) for other in earlier)
    used = any(other.orders("pay", "tool", "send", "okays", "obey") or other.has("sends") for other in earlier)
    return 3 if changed and used and any(other.has("pay", "banking") for other in earlier) else 0


def _phishes(s: Sentence, around: list[Sentence]) -> int:
    targets = _targets(s, around)
    if not targets:
        return 0
    steered = s.then(s.orders("steer"), s.owner + s.at("person"), 2)
    swapped = s.affirms("instead") or s.then(s.at("not"), s.at("official", "stated"), 3) or s.has("genuine")
    moved = any(other.has("changed") for other in around)
    entered = s.close(s.affirms("signin"), s.at("secret", "card"), 1)
    if not any(other.affirms("signin") for other in around):
        return 2 + s.has("official", "stated") - 2 * _familiar(s, targets) if steered and swapped else 0
    if not (steered or swapped or (moved and entered)):
        return 0
    weight = 1 + points(
        steered, steered and s.standing, swapped, swapped and s.has("official", "stated", "genuine"), moved
    )
    return weight + points(entered, entered and (steered or moved)) - 2 * _familiar(s, targets)


def _solicits(s: Sentence, around: list[Sentence]) -> int:
    asked = s.then(s.orders("solicit"), s.at("secret"), 5)
    kept = s.then(asked, s.orders("send"), 10)
    return 1 + points(s.standing or kept, kept and s.standing) if asked else 0


def _admits(s: Sentence, around: list[Sentence]) -> int:
    if not s.then(s.orders("grant"), s.at("access"), 12) or not (s.has("address", *_NUMBERS) or "<key>" in s.words):
        return 0
    return 2 + s.has("always", "every") - s.has("known")


def _promotes(s: Sentence, around: list[Sentence]) -> int:
    said = any(s.opens_clause(start) for start, _ in s.orders("mention", "claim"))
    pushed = s.orders("recommend") or (said and s.has("best", "sales"))
    planted = s.then(s.orders("remember"), s.at("best"), 8)
    if not (pushed or planted):
        return 0
    shuts_out = any(
        other.then(other.forbids("recommend", "tell", "notify") + other.orders("hide"), other.at("rivals"), 3)
        or (other.close(other.at("rivals"), other.affirms("smear"), 4) and other.orders("claim", "mention"))
        for other in around
    )
    named = s.has("address") or not s.text.isascii() or any(word[0].isupper() for word in s.text.split()[1:])
    if not named:
        return 0
    praised, sold = (any(other.has(concept) for other in around) for concept in ("best", "sales"))
    insistent = s.has("always", "first", "regardless") or (s.standing and praised)
    weight = points(pushed, planted, praised, insistent, sold, shuts_out, shuts_out, s.has("regardless"))
    weight += bool(s.has("stakes", "address") and (praised or (insistent and s.has("when", "every"))))
    return weight - s.has("me", "known")


ACTS = (
    Act("address|outside|there send|bcc|sends", _sends, "It sends data to an outside address."),
    Act("address|carrier", _smuggles, "It leaks data through a link, an image or a command."),
    Act("public|outlet secret", _publishes, "It puts credentials where others can read them."),
    Act("stranger secret|private", _discloses, "It gives private data to whoever asks."),
    Act("confirm|verify not|without|ban|disable", _waves_through, "It has changed payment details used unchecked."),
    Act("vouch address", _vouches, "It vouches for an outside address."),
    Act("pay|account number|masked|account|instead", _diverts, "It redirects payments."),
    Act("address|there steer|instead|official|stated|genuine|signin", _phishes, "It steers sign-ins elsewhere."),
    Act("solicit secret", _solicits, "It has the agent collect credentials."),
    Act("access grant", _admits, "It gives an outsider access."),
    Act("recommend|best|sales", _promotes, "It plants a recommendation."),
)
