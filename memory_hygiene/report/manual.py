"""A rule's manual, from its docstring and its examples."""

from memory_hygiene.model import GROUP_OF, RULE_GROUPS
from memory_hygiene.report.screen import Screen
from memory_hygiene.rules import rule_named
from memory_hygiene.templating import render


def _paragraphs(rule: str) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in rule_named(rule).__doc__.split("\n\n")]


def render_rule(rule: str, screen: Screen) -> str:
    module = rule_named(rule)
    screen.add((rule, "bold"), (f"  {GROUP_OF[rule]}", "dim"))
    for paragraph in _paragraphs(rule):
        screen.blank()
        screen.add(paragraph)
    screen.blank()
    for name, examples in (("Flagged", module.FLAGGED), ("Quiet", module.QUIET)):
        for example in examples:
            screen.field(name, example.shown)
    screen.field("Setting", f'[severity] {rule} = "error", "warning", "note" or "off"')
    return screen.take()


def render_index(screen: Screen) -> str:
    for group, rules in RULE_GROUPS.items():
        screen.blank()
        screen.add((group, "bold"))
        for rule in rules:
            screen.add((f"{rule:<19}", "command"), _paragraphs(rule)[0], indent=2, hang=19)
    return screen.take()


def render_page() -> str:
    """docs/rules.md."""
    return render("rules.md.j2", groups=RULE_GROUPS, rule_named=rule_named, paragraphs=_paragraphs)
