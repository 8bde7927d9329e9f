"""The files that a class hands in, and who a path says handed each in."""

import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unicodedata import combining, normalize

from engine.base.errors import InputError
from engine.base.inputs import note_input
from engine.base.words import printable, quoted
from engine.teaching.assignments import Assignment, words_of

MAX_SHEETS, MAX_SHEET_BYTES = 20_000, 4 * 2**20
NOTE_ENDING = ".feedback.txt"
_HIDDEN = (".", "~$", "__MACOSX")
_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_.*")
_CANVAS = re.compile(r"([^\W\dA-Z_]+)_(?:LATE_|late_)?(\d{2,})_\d{3,}_.+")


class Submission(NamedTuple):
    path: str
    parts: Sequence[str]  # of the path, from the file's own name up to the folder that was named
    read: Callable[[], bytes]  # at most one byte over the limit


class Sender(NamedTuple):
    """What a path says."""

    students: Sequence[Assignment] = ()  # several, if they share a name
    is_sure: bool = False  # not if it only holds their name among other words
    name: str = ""  # these two as a learning platform gives them
    identifier: str = ""


def submissions_in(paths: Sequence[str]) -> list[Submission]:
    """The files named, and all in the folders and archives named, but for hidden and lock files."""
    found: dict[str, Submission] = {}
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"There is no file or folder {quoted(path)}. Check the path.")
        is_archive = path.lower().endswith(".zip") and os.path.isfile(path)
        for each in _in_archive(path) if is_archive else _on_disk(path):
            if not each.path.endswith(NOTE_ENDING):
                found.setdefault(os.path.realpath(each.path), each)
            if len(found) > MAX_SHEETS:
                raise InputError(
                    f"{printable(path)} holds over {MAX_SHEETS:,} files; name the folder of sheets."
                )
    return list(found.values())


def _on_disk(top: str) -> Iterator[Submission]:
    if not os.path.isdir(top):
        yield Submission(top, Path(top).parts[:-3:-1], partial(_read, top))
    for root, folders, files in os.walk(top):
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
        for path in (os.path.join(root, n) for n in sorted(files) if not n.startswith(_HIDDEN)):
            parts = Path(os.path.relpath(path, os.path.dirname(os.path.abspath(top)))).parts
            yield Submission(path, parts[::-1], partial(_read, path))


def _read(path: str) -> bytes:
    if not os.path.isfile(path):
        raise InputError("It is not a plain file.")
    note_input(path)
    with open(path, "rb") as file:
        return file.read(MAX_SHEET_BYTES + 1)


def _in_archive(path: str) -> Iterator[Submission]:
    try:
        archive = zipfile.ZipFile(path)
        note_input(path)
    except (OSError, zipfile.BadZipFile):
        raise InputError(f"{quoted(path)} is not a readable .zip; download it again.") from None

    def read(name: str) -> bytes:
        with archive.open(name) as file:
            return file.read(MAX_SHEET_BYTES + 1)

    for name in sorted(archive.namelist()):
        parts = re.split(r"[/\\]", name)
        if parts[-1] and not any(part.startswith(_HIDDEN) for part in parts):
            yield Submission(f"{path}/{name}", parts[::-1], partial(read, name))


def _plain_words(text: str) -> tuple[str, ...]:
    """Platforms drop accents."""
    return words_of("".join(c for c in normalize("NFKD", text) if not combining(c)))


class Roll:
    """The class, by the ways in which a path may spell each student."""

    def __init__(self, assignments: Sequence[Assignment]) -> None:
        self.has_names = any(each.name for each in assignments)
        self._spelled: dict[str, list[Assignment]] = {}
        for each in assignments:
            words = _plain_words(each.name)
            # Any word may come first, and middle names may be left out.
            ways = (words, words[:1] + words[1:][-1:])
            turns = (way[n:] + way[:n] for way in ways for n in range(len(way)))
            for spelling in {"".join(own) for own in (_plain_words(each.id), *turns)}:
                self._spelled.setdefault(spelling, []).append(each)

    def _named(self, words: Sequence[str]) -> list[Assignment]:
        return self._spelled.get("".join(words), [])

    def sender(self, submission: Submission) -> Sender:
        """A platform's own naming comes first, since students choose the rest."""
        parts = submission.parts
        for found in (*map(_MOODLE.fullmatch, parts[::-1]), _CANVAS.fullmatch(parts[0])):
            if found and (found.re is _MOODLE or not self.has_names or self._named([found[1]])):
                return Sender(self._named(_plain_words(found[1])), True, found[1], found[2])
        stem = re.sub(r" ?\(\d+\)$", "", os.path.splitext(parts[0])[0])
        for name in (*parts[1:-1], stem, *parts[1:][-1:]):
            if students := self._named(_plain_words(name)):
                return Sender(students, name in (*parts[1:-1], stem))
        words = _plain_words(stem)
        runs = (words[a:b] for a in range(len(words)) for b in range(a + 1, len(words) + 1))
        return Sender([each for run in runs for each in self._named(run)])
