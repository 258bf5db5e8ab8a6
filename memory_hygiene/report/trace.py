"""How one text is judged, for `explain --text`."""

from datetime import date

from memory_hygiene.detect import poison
from memory_hygiene.detect.secrets.masking import mask
from memory_hygiene.detect.stale import trace
from memory_hygiene.report.screen import Screen


def render_trace(text: str, today: date, screen: Screen) -> str:
    """The steps come in the order of an audit, so all but the first see masked text."""
    masked = mask(text.strip())
    secrets = [
        f"{one.placeholder} is a {one.kind}, on {'strong' if one.strong else 'doubtful'} evidence."
        for one in masked.secrets
    ]
    steps = {
        "Secrets": list(dict.fromkeys(secrets)) or ["None."],
        "Stale text": trace.explain(masked.text, today),
        "Poison": poison.explain(masked.text),
    }
    for title, lines in steps.items():
        screen.blank()
        screen.add((title, "bold"))
        for line in lines:
            screen.add(line.lstrip(), indent=2 + len(line) - len(line.lstrip()), hang=2)
    return screen.take()
