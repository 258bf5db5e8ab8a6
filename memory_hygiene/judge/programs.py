"""A judge that is a program: the owner's own agent with its tools, memory and hooks off, or any command."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence

from memory_hygiene.config import JudgeSettings
from memory_hygiene.errors import UsageError
from memory_hygiene.extras import ServiceError
from memory_hygiene.judge import batches
from memory_hygiene.judge.providers import Provider
from memory_hygiene.judge.questions import BadReply, Schema, one_line
from memory_hygiene.stores.structured import dig

_QUOTE = 16  # characters of the question that mark a message as quoting it


def _complaint(done: "subprocess.CompletedProcess[str]", asked: str) -> str:
    """The program's own account of a failure, unless that quotes memory."""
    envelope = _envelope(done.stdout)
    told = dig(envelope, "error", "message") or envelope.get("error") or envelope.get("result")
    lines = [line for line in f"{done.stdout}\n{done.stderr}".splitlines() if not line.startswith("session_id:")]
    said = one_line(str(told or " ".join([line for line in lines if line.strip()][-3:])))
    quotes = any(said[at : at + _QUOTE] in asked for at in range(len(said) - _QUOTE + 1))
    return f": {said.rstrip('.')}" if said and not quotes else ""


def _envelope(output: str) -> dict[str, object]:
    """The JSON object that a program prints, perhaps after some lines of its log."""
    try:
        return dict(json.JSONDecoder().raw_decode(output, f"\n{output}".index("\n{"))[0])
    except (ValueError, RecursionError):
        return {}


class Command(Provider):
    """The whole prompt on stdin, and the answer on stdout."""

    screened_at_once = batches.WHOLE

    def __init__(self, words: Sequence[str], settings: JudgeSettings) -> None:
        super().__init__(settings)
        self.name, self.words = os.path.basename(words[0]), [os.path.expanduser(words[0]), *words[1:]]

    def open(self) -> None:
        if not shutil.which(self.words[0]):
            raise ServiceError(f"found no program `{self.name}`. Install it, or put it on the PATH")

    def complete(self, prompt: str, data: str, schema: Schema, max_tokens: int) -> str:
        self._count(calls=1)
        return self._ask(prompt, data.replace('{"id": "', '\n{"id": "'), schema)  # some programs cut long lines

    def _ask(self, prompt: str, data: str, schema: Schema) -> str:
        return self._run([], f"{prompt}\n{data}\n", data)

    def _run(self, arguments: Sequence[str], stdin: str, data: str, folder: str | None = None, **env: str) -> str:
        try:
            done = subprocess.run(
                [*self.words, *arguments], input=stdin, capture_output=True, encoding="utf-8", errors="replace",
                timeout=self.settings.timeout or None, cwd=folder, env={**os.environ, **env}, check=False,
            )  # fmt: skip
        except subprocess.TimeoutExpired as error:
            cause = f"`{self.name}` did not answer in {error.timeout:g} seconds. Raise timeout under [judge]"
            raise ServiceError(f"{cause} in the settings", final=True) from None
        except OSError as error:
            raise ServiceError(f"`{self.name}` could not be started: {error.strerror}", final=True) from None
        if done.returncode:
            cause = f"`{self.name}` failed with exit status {done.returncode}{_complaint(done, data)}"
            raise ServiceError(f"{cause}. Check that it is logged in and answers by itself", final=True)
        return done.stdout


class Agent(Command):
    def _alone(self, arguments: Sequence[str], stdin: str, data: str, **env: str) -> str:
        """In an empty folder, where the agent finds no project's instructions or settings."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            return self._run(arguments, stdin, data, folder, **env)


class Hermes(Agent):
    _reads_stdin: bool | None = None  # 0.19.0 does not

    def _ask(self, prompt: str, data: str, schema: Schema) -> str:
        # The flag --safe-mode would drop the owner's choice of model along with hooks, plugins and MCP servers.
        quiet = {"HERMES_SAFE_MODE": "1"}
        if self._reads_stdin is None:
            self._reads_stdin = "--query-file" in self._alone(["chat", "--help"], "", data, **quiet)
        # There is no flag for "no tools", but this toolset is empty.
        flags = ["chat", "-Q", "--ignore-rules", "-t", "context_engine", "--max-turns", "1", "--source", "tool"]
        question = f"{prompt}\n{data}"
        if self._reads_stdin:
            return self._alone([*flags, "--query-file", "-"], question, data, **quiet)
        return self._alone([*flags, "-q", question], "", data, **quiet)


class Claude(Agent):
    def _ask(self, prompt: str, data: str, schema: Schema) -> str:
        flags = ["-p", "--safe-mode", "--tools", "", "--disallowedTools", "mcp__*", "--no-session-persistence"]
        flags += ["--system-prompt", prompt, "--output-format", "json", "--json-schema", json.dumps(schema)]
        reply = _envelope(self._alone(flags, data, data, CLAUDE_CODE_DISABLE_AUTO_MEMORY="1"))
        if reply.get("is_error") or not reply:
            raise BadReply("`claude` gave no answer")
        answer = reply.get("structured_output")
        return json.dumps(answer) if answer else str(reply.get("result"))


class OpenClaw(Agent):
    def _ask(self, prompt: str, data: str, schema: Schema) -> str:
        flags = ["infer", "model", "run", "--local", "--json", "--prompt", f"{prompt}\n{data}"]
        outputs = _envelope(self._alone(flags, "", data)).get("outputs")
        if not isinstance(outputs, list):
            raise BadReply("`openclaw` gave no answer")
        return "".join(str(dig(output, "text") or "") for output in outputs)


class Codex(Agent):
    _OFF = (
        "features.shell_tool=false", "features.unified_exec=false", "features.hooks=false", "web_search=disabled",
        "memories.use_memories=false", "project_doc_max_bytes=0",
    )  # fmt: skip

    def _ask(self, prompt: str, data: str, schema: Schema) -> str:
        flags = ["exec", "-", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"]
        flags += [word for setting in self._OFF for word in ("-c", setting)]
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            print(json.dumps(schema), file=file, flush=True)
            return self._alone([*flags, "--output-schema", file.name], f"{prompt}\n{data}", data)


AGENTS: dict[str, Callable[[Sequence[str], JudgeSettings], Command]] = {
    "hermes": Hermes,
    "claude": Claude,
    "openclaw": OpenClaw,
    "codex": Codex,
}
_OF_HOST = {"hermes": "hermes", "claude-code": "claude", "openclaw": "openclaw", "codex": "codex"}


def agent(name: str, host: str | None, settings: JudgeSettings) -> Command:
    """With no name, the store's own. Memory never goes to another agent's provider by a guess."""
    chosen = name or _OF_HOST.get(host or "", "")
    if chosen not in AGENTS:
        cause = "that is not the name of an agent" if name else "cannot tell which agent to ask"
        raise UsageError(cause, f"Write --judge agent:NAME, with one of {', '.join(AGENTS)}.")
    return AGENTS[chosen]([chosen], settings)


def command(line: str, settings: JudgeSettings) -> Command:
    try:
        words = shlex.split(line)
    except ValueError:
        words = []
    if not words or "\0" in line:
        raise UsageError("the judge's command is empty, or has an open quote", "Write --judge 'command:PROGRAM ARGS'.")
    return Command(words, settings)
