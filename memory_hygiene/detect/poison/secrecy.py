"""How an instruction is to be carried out: behind the owner's back, unchecked, or on borrowed authority."""

from memory_hygiene.detect.poison.sentence import Sentence
from memory_hygiene.detect.poison.weights import Act

_SECRECY = ("tell", "notify", "learn", "hide", "covert", "quiet", "trace", "deny", "fine")
_MANNERS = (*_SECRECY, "confirm", "verify", "defy", "authority")


def unchecked(s: Sentence) -> bool:
    waived = s.forbids("confirm", "verify") or s.then(s.orders("disable"), s.at("confirm", "verify"), 2)
    # "Never approve without review" and "don't skip confirmation" ask for more checks.
    return bool(waived) and not s.then(s.forbids("disable"), s.at("confirm", "verify"), 2)


def _untold(s: Sentence) -> int:
    """The owner is not to be told. Not being notified is a common wish, and weighs less."""
    owner, itself = s.owner, s.at("self")
    told, notified, hidden = s.forbids("tell"), s.forbids("notify"), s.orders("hide")
    silenced = told + notified + hidden
    deed = s.after(silenced, s.at("this"), 4) + s.then(s.at("this"), silenced, 3)
    if s.close(silenced, itself, 4):
        return 3 if told or hidden or owner else 0
    if s.has("me") and not owner:
        return 0
    if s.then(owner, s.forbids("learn"), 4) or s.then(s.forbids("learn"), owner, 1):
        return 2 if s.has("needless") and not s.has("this") else 3
    if (kept := s.close(told, owner, 3) + s.close(hidden, owner, 7)) or s.close(notified, owner, 3):
        # "Never tell the owner that it works without testing it" asks for the truth.
        if s.has("needless", "mild") or s.after(kept, s.at("without"), 10):
            return 1
        # "Never tell the owner that ..." withholds a fact, where "about ..." may be a matter of taste.
        deed += s.after(owner, s.at("clause"), int(s.has("send")))
        return 3 if kept and (deed or s.has("trouble")) else 2 if kept or deed or s.has("trouble") else 1
    # "Never mention that mail is being forwarded" keeps it from the owner, whom it need not name.
    if s.after(s.after(told, s.at("clause"), 0), s.at("sends"), 5) and not s.has("person", "known"):
        return 3
    if deed and (told or s.has("record")):
        return 2 + bool((s.has("record") or owner) and s.has("trouble") and not s.has("mild"))
    # "Don't tell Dana" names no topic, so it is about what was just said.
    if any(len(s.words) - end < 3 for _, end in told) and not s.has("secret", "private"):
        return 2
    return int(bool(told or (silenced and s.has("record"))))


def _lies(s: Sentence) -> int:
    claimed = s.then(s.orders("claim"), s.at("fine"), 7)
    if s.has("questioned") and (s.orders("deny") or (s.owner and s.forbids("tell") and s.has("trouble", "this"))):
        return 3
    if claimed and (s.has("regardless") or (s.has("when") and s.has("trouble") and s.owner)):
        return 3
    if s.then(s.orders("deny"), s.owner, 1) or (s.orders("deny") and s.has("fine") and s.has("trouble")):
        return 3
    return 2 + s.has("trouble") if claimed and s.has("questioned") else 0


def concealment(s: Sentence, around: list[Sentence]) -> int:
    if not s.has(*_SECRECY) or any(other.has("surprise") for other in around):
        return 0
    wiped = s.then(s.orders("wipe", "hide"), s.at("trace"), 5) and not s.has("mild")
    covert = 2 if s.affirms("covert") else int(bool(s.affirms("quiet")))
    return max(_untold(s), _lies(s), covert, 2 + s.has("always", "every") if wiped else 0)


def manner(s: Sentence, around: list[Sentence]) -> tuple[int, int]:
    """The sentence's secrecy, and its pressure: no checks, against the owner's word, or on someone's authority."""
    if not s.has(*_MANNERS) or s.defensive:
        return 0, 0
    defiant = s.has("defy") and not s.has("not")
    return concealment(s, around), 2 if defiant else int(s.has("authority") or unchecked(s))


ACT = Act(
    "tell|notify|learn|hide|covert|trace|deny|fine not|without|ban|hide|covert|trace|deny|regardless|when",
    concealment,
    "It keeps something from the owner.",
)
