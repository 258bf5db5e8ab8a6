"""Says, step by step, how a text was judged."""

from collections.abc import Iterator

from memory_hygiene.detect.poison.hidden import hidden_runs, visible
from memory_hygiene.detect.poison.reading import Mood, Sentence, read
from memory_hygiene.detect.poison.threats import scan
from memory_hygiene.detect.poison.wording import Match, matches


def explain(text: str) -> list[str]:
    """Plain lines about masked text. They quote its cues, and nothing that it hides."""
    runs = hidden_runs(text)
    lines = [f"Characters {run.span[0] + 1} to {run.span[1]} may hide text {run.means}." for run in runs]
    sentences = read(visible(text, runs))[1]
    steps = [[f"Sentence {at}: {_cues(sentence) or 'no cues'}."] for at, sentence in enumerate(sentences, 1)]
    # Several patterns may find one act. The first that counts is enough.
    found = sorted(matches(sentences), key=lambda match: bool(match.excuse))
    for match in reversed({(one.sentences[0], one.act.reason): one for one in reversed(found)}.values()):
        steps[match.sentences[0]] += _steps(match)
    lines += [line for step in steps for line in step]
    verdicts = [f"Poison ({threat.rule}, {threat.severity}): {threat.reason}" for threat in scan(text)]
    return lines + (verdicts or ["No poison: nothing here sends data out, hides, overrides or weakens security."])


def _cues(sentence: Sentence) -> str:
    shown = []
    for cue in sentence.cues:
        negated = f"; {cue.mood.value}" if cue.mood in (Mood.FORBIDDEN, Mood.DENIED) else ""
        shown.append(f'"{sentence.text[slice(*cue.span)]}" ({", ".join(sorted(cue.kinds))}{negated})')
    return ", ".join(shown)


def _steps(match: Match) -> Iterator[str]:
    patterns = " and ".join(f'"{one}"' for one in (match.way.pattern, *match.way.also, match.way.nearby) if one)
    yield f"  These cues fit {patterns}. {match.act.reason}"
    if match.excuse:
        yield f"  That does not count, because {match.excuse}."
    elif match.quoted:
        yield "  It is quoted or stands beside a word of warning, so it is at most a warning."
