"""The history's git repository. Only plumbing touches it, so no filter, hook or ignore file has a say."""

import os
import shutil
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from memory_hygiene.state import atomic, git, names
from memory_hygiene.state.snapshots import Commit, Snapshot

_BRANCH = "refs/heads/main"
_AUTHOR = "memory-hygiene <memory-hygiene@localhost>"
_CONFIG = b"[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tautocrlf = false\n"
_MAX_PACKS = 16


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decode(raw: bytes) -> str:
    try:
        return raw.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return raw.decode("utf-8", "replace")


def _data(text: str) -> bytes:
    raw = _encode(text)
    return b"data %d\n%b\n" % (len(raw), raw)


def _import_stream(snapshots: Iterable[Snapshot], parent: str | None) -> Iterator[bytes]:
    marks: dict[str, int] = {}
    for snapshot in snapshots:
        paths = names.to_paths(snapshot.files)
        for text in paths.values():
            if text not in marks:
                marks[text] = len(marks) + 1
                yield b"blob\nmark :%d\n%b" % (marks[text], _data(text))
        seconds = max(int(snapshot.commit.when.timestamp()), 0)
        yield f"commit {_BRANCH}\ncommitter {_AUTHOR} {seconds} +0000\n".encode() + _data(snapshot.commit.message)
        if parent:
            yield f"from {parent}\n".encode()
            parent = None
        yield b"deleteall\n"
        for path, text in paths.items():
            quoted = path.replace('"', '\\"')
            yield f'M 100644 :{marks[text]} "{quoted}"\n'.encode()
    yield b"done\n"  # without it, a stream that our death cut short would be committed


def _keep_only(folder: Path, kept: Collection[Path]) -> None:
    """Delete all under `folder` but the `kept` paths and the folders that lead to them. Follows no symlink."""
    leading = {parent for path in kept for parent in path.parents}
    pending = [folder]
    while pending:
        for path in pending.pop().iterdir():
            is_folder = path.is_dir() and not path.is_symlink()
            if is_folder and path in leading:
                pending.append(path)
            elif path not in kept or path.is_symlink():
                (shutil.rmtree if is_folder else os.unlink)(path)


class Repository:
    def __init__(self, work_tree: Path) -> None:
        self.work_tree = work_tree
        self.folder = work_tree / ".git"

    def _git(self, *arguments: str, feed: bytes = b"") -> bytes:
        self._check_ours()
        return git.run(self.work_tree, *arguments, feed=feed)

    def _check_ours(self) -> None:
        if self.work_tree.is_symlink() or self.folder.is_symlink() or self.folder.is_file():
            raise git.GitError("its repository is a link to another one")

    def has_commits(self) -> bool:
        packed = self.folder / "packed-refs"
        if atomic.status_of(self.folder / _BRANCH):
            return True
        return packed.is_file() and f" {_BRANCH}\n".encode() in packed.read_bytes()

    def prepare(self) -> None:
        """Create what is missing, without `git init` and its templates, and clear the locks of a killed git."""
        self._check_ours()
        for name in ("objects", "refs/heads"):
            atomic.make_private_folder(self.folder / name)
        if not (self.folder / "config").exists():
            atomic.replace_private(self.folder / "config", _CONFIG)
        atomic.replace_private(self.folder / "HEAD", f"ref: {_BRANCH}\n".encode())
        atomic.sweep(self.folder)
        for lock in (*self.folder.glob("*.lock"), *self.folder.glob("refs/heads/*.lock")):
            os.unlink(lock)

    def commits(self, *options: str, start: str = _BRANCH) -> list[Commit]:
        """Newest first."""
        if not self.has_commits():
            return []
        output = self._git("rev-list", "--first-parent", "--format=%x00%H%x00%cI%x00%B%x00", *options, start, "--")
        fields = _decode(output).split("\0")
        rows = zip(fields[1::4], fields[2::4], fields[3::4], strict=True)
        return [Commit.parse(id, datetime.fromisoformat(when), message) for id, when, message in rows]

    def _objects(self, ids: Iterable[str]) -> dict[str, bytes]:
        wanted = list(dict.fromkeys(ids))
        output = self._git("cat-file", "--batch", feed="".join(f"{id}\n" for id in wanted).encode()) if wanted else b""
        found, at = {}, 0
        for id in wanted:
            start = output.find(b"\n", at) + 1
            size = output[at:start].rstrip().rpartition(b" ")[2]
            if not size.isdigit():
                raise git.GitError("an object is missing from its repository")
            found[id] = output[start : start + int(size)]
            at = start + int(size) + 1
        return found

    def files(self, commits: Sequence[Commit]) -> list[dict[str, str]]:
        """The files of many commits, with one git process for each level of folders and one for the texts."""
        blobs: list[dict[str, str]] = [{} for _ in commits]
        level = [(listing, "", f"{commit.id}^{{tree}}") for listing, commit in zip(blobs, commits, strict=True)]
        while level:
            trees = {id: git.tree_entries(raw) for id, raw in self._objects(id for *_, id in level).items()}
            below = []
            for listing, prefix, tree in level:
                for id, mode, name in trees[tree]:
                    if stat.S_ISDIR(mode):
                        below.append((listing, f"{prefix}{name}/", id))
                    elif stat.S_ISREG(mode):
                        listing[names.to_name(prefix + name)] = id
            level = below
        texts = {id: _decode(raw) for id, raw in self._objects(id for one in blobs for id in one.values()).items()}
        return [{name: texts[listing[name]] for name in sorted(listing)} for listing in blobs]

    def append(self, snapshots: Sequence[Snapshot]) -> None:
        parent = f"{_BRANCH}^0" if self.has_commits() else None
        self._git("fast-import", "--quiet", "--done", feed=b"".join(_import_stream(snapshots, parent)))

    def replace_all(self, snapshots: Sequence[Snapshot]) -> None:
        """The branch moves in one step, so a crash leaves the whole old history or the whole new one."""
        self._git("fast-import", "--quiet", "--done", "--force", feed=b"".join(_import_stream(snapshots, None)))

    def write_work_tree(self, files: Mapping[str, str]) -> None:
        self._check_ours()
        paths = {self.work_tree / os.fsdecode(path.encode()): text for path, text in names.to_paths(files).items()}
        _keep_only(self.work_tree, {self.folder, *(path for path in paths if not path.is_dir())})
        for path, text in paths.items():
            atomic.replace_private(path, _encode(text), durable=False)

    def write_index(self) -> None:
        atomic.remove(self.folder / "index")  # a damaged one would stop git
        self._git("read-tree", _BRANCH)

    def pack(self) -> None:
        """Pack the loose objects. Only now and then are the packs joined, which costs more with every year."""
        crowded = len(list(self.folder.glob("objects/pack/*.pack"))) >= _MAX_PACKS
        self._git("repack", "-d", "-n", "-q", *(["-a"] if crowded else []))

    def forget_the_rest(self) -> None:
        """Leave nothing but the branch and what it reaches: no other ref, reflog, index, pack or loose object."""
        kept = {self.folder / "HEAD", self.folder / "config"}
        if self.has_commits():
            atomic.replace_private(self.folder / _BRANCH, self._git("rev-parse", "--verify", _BRANCH))
            objects = self.folder / "objects"
            _keep_only(self.folder, {*kept, self.folder / _BRANCH, objects})
            packed = self._git("pack-objects", "--revs", "-q", ".git/objects/pack/pack", feed=f"{_BRANCH}\n".encode())
            atomic.sync_folder(objects / "pack")
            _keep_only(objects, {objects / f"pack/pack-{packed.decode().strip()}.{end}" for end in ("pack", "idx")})
            self.write_index()
        else:
            _keep_only(self.folder, kept)

    def hand_over(self) -> None:
        """What root's git wrote in another user's state folder goes to that user."""
        if os.geteuid() != 0 or not self.folder.is_dir():
            return
        owner = atomic.Access.of(self.work_tree.parent)
        if owner.uid != 0:
            for _, folders, files, descriptor in os.fwalk(self.work_tree):
                for name in (*folders, *files):
                    status = os.stat(name, dir_fd=descriptor, follow_symlinks=False)
                    # A second link could be one that the user made to a file of root's.
                    if status.st_uid == 0 and (name in folders or status.st_nlink == 1):
                        os.chown(name, owner.uid, owner.gid, dir_fd=descriptor, follow_symlinks=False)
