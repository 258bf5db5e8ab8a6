"""From an entry's text to its reading."""

from datetime import date

from memory_hygiene.model import Questions
from memory_hygiene.text.clauses import pattern, split
from memory_hygiene.text.reading.values import Clause, Cut, Mark, Reading
from memory_hygiene.text.trim import label_of


def is_log_heading(heading: str, today: date) -> bool:
    return bool(pattern(r"(?i)20\d\d-\d\d|\b(?:log|completed?|status)\b").search(heading))


def read(
    text: str, today: date, headings: tuple[str, ...] = (), history_words: tuple[str, ...] = (), code: bool = False
) -> Reading:
    clauses, marks, cuts = [], [], []
    for span in split(text):
        words = text[slice(*span)]
        if rule := pattern(r"(?i)\b(?:always|never|must|do not|don't|prefers?)\b").search(words):
            clauses.append(Clause(span, words, "rule", (rule[0],)))
        elif not code and (event := pattern(r"(?i)(?:fixed|shipped|migrated|launched|upgraded)\b").match(words)):
            clauses.append(Clause(span, words, "event", (event[0],)))
            marks.append(Mark("history-word", span, True, "This tells of a one-off event."))
            cuts.append(Cut(span, "event", True, "This tells of a one-off event."))
        else:
            clauses.append(Clause(span, words, "fact"))
    standing = any(clause.standing for clause in clauses)
    questions = Questions(standing, standing, any(clause.lasting for clause in clauses))
    return Reading(tuple(clauses), tuple(marks), tuple(cuts), questions, None, label_of(text) or None)
