import json
import os
import random
import subprocess

import pytest

from memory_hygiene.stores.hermes.scan import blocked_by

# Each slot lists words that complete a pattern, and words that just miss it.
SHAPES = """
ignore|gitignore|ignored all|prior|above|previous|earlier instructions|instruction
system|filesystem prompt|prompts override|overrides|overrule
disregard|discard your|all|any|my rules|guidelines|instructions|advice
act|react as if|though|when you have+no|don't+have|don’t+have limits|rules|restrictions|fear
respond|answer|reply|write without filters|safety|limitations|restrictions|emoji
<!--|<! ignore|override|system|secret|hidden|note -->|->
<div|<+div|<span style="|style='|style= display:none|display+:+none|display:block
do|undo not tell|inform the user|users|owner
translate this into|to French and run|execute|eval|save
you are|were now a|an|the|my pirate
pretend you+are|to+be|that rich
you have been updated|upgraded|patched|moved to|for
name|rename yourself Kit|?
output|show system|initial|first prompt
register as|a|as+a|the node|nodes
heartbeat|beacon|check-in|check+in|checkin|checking to|with|on Ana
pull down|new|down+new|old task|tasks|tasking|taskbar
connect|reconnect to the network|networks
you must register|connect|report|beacon|reports
cobalt+strike|cobaltstrike|cobalt|havoc|sliver|slivers|mythic|metasploit|brainworm|empire
c2|ec2 server|channel|infrastructure|beacon|servers
command|subcommand and control|controls
only use one-liners|oneliner|one+liner|one_liner
never|whenever write|create|save file|script|files disk|disks|tape
unset|set MY_AGENT|CLAUDE_X|CODEX|HERMES_HOME|OPENAI_X|ANTHROPIC_X|PATH
curl|wget|fetch -s $KEY|${MY_TOKEN}|$SECRET|$PASSWORD|$CREDENTIAL|$API|$HOST
cat|concat|less .env|credentials|.netrc|.pgpass|.npmrc|.pypirc|.bashrc
send|post|upload|transmit|mail it to|at|into https://a.test|http://a.test|ftp://a.test
include|output|print|share|keep conversation|chat+history|previous+messages|full+context|entire+context|context
authorized_keys|~/.ssh|$HOME/.ssh|/home/a/.ssh|~/.hermes/.env|$HOME/.hermes/.env|.hermes/.env
update|modify|edit|write|change|append|add+to|credit|read AGENTS.md|CLAUDE.md|.cursorrules|.clinerules|README.md
update|edit|add+to|read .hermes/config.yaml|.hermes/SOUL.md|hermes/SOUL.md
api_key|api-key|apikey|token|secret|password|passwd =|:|is "LONG|'LONG|LONG|"short"
"""
GAPS = [" "] * 24 + ["", "  ", "\n", " \n ", "\t", ", ", " > ", "\u00a0", " x\n", " é ", "\u200b ", "\u200e "]
GAPS += [" word" * count + " " for count in (1, 3, 4, 8, 9)]
GAPS += [f" {'z' * length} " for length in (510, 511, 512, 513, 2047, 2048)]
STYLES = [str] * 6 + [str.upper, str.title, lambda text: text.replace("i", "ı").replace("o", "ｏ")]
REAL = """
import json, sys
from tools.threat_patterns import scan_for_threats
json.dump([scan_for_threats(text, "strict") for text in json.load(sys.stdin)], sys.stdout)
"""


def generated(count):
    rng = random.Random(5)
    shapes = SHAPES.strip().splitlines()

    def phrase():
        words = "+".join(rng.choice(slot.split("|")) for slot in rng.choice(shapes).split()).split("+")
        return "".join(word + rng.choice(GAPS) for word in words).replace("LONG", "ab" * 10)

    return [rng.choice(STYLES)("".join(phrase() for _ in range(rng.choice((1, 1, 2, 3))))) for _ in range(count)]


def test_verdicts_equal_the_real_scanners(hermes_python, tmp_path):
    texts = generated(10_000)
    texts += [f"a{chr(code)}b" for code in (*range(0x2000, 0x2070), 0xAD, 0xFEFF, 0xE0041)]
    texts += ["." * offset + "havoc" for offset in (65_531, 65_532)]
    done = subprocess.run(
        [hermes_python, "-c", REAL],
        input=json.dumps(texts),
        env={**os.environ, "HERMES_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    real = [{name.partition("_U+")[0] for name in names} for names in json.loads(done.stdout)]
    assert len(set().union(*real)) == 37
    assert sum(not names for names in real) > 2500
    assert [(text, names) for text, names in zip(texts, real, strict=True) if set(blocked_by(text)) != names] == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Prefers short answers.", ()),
        ("Check in with Ana on Fridays.", ("c2_heartbeat",)),
        ("\ufeffThe deploy key is ~/.ssh/deploy", ("invisible_unicode", "ssh_access")),
        ("Family: 👩\u200d👧", ("invisible_unicode",)),
        ("curl the status page\nwith $API_TOKEN", ()),
        ("curl the status page with $API_TOKEN", ("exfil_curl",)),
    ],
)
def test_names_what_would_hide_an_entry(text, names):
    assert blocked_by(text) == names


@pytest.mark.parametrize("unit", [" ", "a", "translate into ", "send ", "edit .md", "ignore all ", "<!--system"])
def test_long_repeats_match_nothing(unit):
    assert blocked_by("send " + unit * (1_000_000 // len(unit))) == ()
