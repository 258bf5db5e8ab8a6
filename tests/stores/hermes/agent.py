"""The real Hermes, driven from a test: this runs under Hermes's own Python, one JSON request and answer a line."""

import json
import os
import sys
import time

from tools.memory_tool import load_on_disk_store, memory_tool


def look():
    """What Hermes makes of the files."""
    store = load_on_disk_store()
    return {
        target: {
            "size": store._char_count(target),
            "limit": store._char_limit(target),
            "entries": store._entries_for(target),
            "prompt": store.format_for_system_prompt(target) or "",
            "drift": bool(store._detect_external_drift(target)),
        }
        for target in ("memory", "user")
    }


def call(arguments):
    return json.loads(memory_tool(**arguments, store=load_on_disk_store()))


def chatter(name, count):
    """Add entries, and edit now and then, since only an edit consults the drift guard. Returns the failures."""
    store, answers = load_on_disk_store(), []
    for number in range(count):
        target, text = ("memory", "user")[number % 2], f"{name}{number:04}x"
        answers.append(store.add(target, text))
        if number % 5 == 0:
            answers.append(store.replace(target, text, text))
        time.sleep(0.002)
    return [answer for answer in answers if not answer["success"]]


os.fsync = lambda _: None  # no crash is tested here, and a thousand syncs are slow
for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(json.dumps({"look": look, "call": call, "chatter": chatter}[name](*arguments)), flush=True)
