"""Writing a file so that nothing is lost: not its old self, not an input, not an open log."""

import atexit
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

from engine.base.errors import InputError
from engine.base.inputs import refuse_input
from engine.base.jobs import stop_if_cancelled
from engine.base.words import listed, printable

CHARACTERS_AT_ONCE = 32_000
MOST_LINKS = 40
_ENDINGS = {"table": "txt", "classic": "txt", "markdown": "md", "latex": "tex"}
_NAMED_BY = {"md": "markdown", "tex": "latex", "htm": "html", "yml": "yaml"}
_TEXT = "csv|json|markdown|latex|tsv|html|xml|yaml|toml|jsonl|ndjson|rst|typ|arff"
_NOT_TEXT = (
    "pdf|svgz?|a?png|gif|jpe?g|tiff?|bmp|webp|avif|heic|ico|e?ps|[ew]mf|mp4|mov|avi|webm|rtf|epub|"
    "(xls|doc|ppt)[xmb]?|od[stpg]|numbers|zip|t?gz|bz2|xz|zst|7z|tar|parquet|feather|np[yz]|mat|"
    "pkl|pickle|h5|sqlite|ipynb"
)


def ending_for(style: str) -> str:
    return f".{_ENDINGS.get(style, style)}"


def format_for(path: str | None, offered: Sequence[str], asked: str | None = None) -> str:
    """The format that the path's ending names, or a refusal. `asked` overrules a text ending, and
    serves for one that names no format."""
    ending = os.path.splitext(path or "")[1][1:].lower()
    named = _NAMED_BY.get(ending, ending)
    if re.fullmatch(_NOT_TEXT, named):
        style = named
    else:
        style = asked or (named if re.fullmatch(_TEXT, named) else "table")
    if style not in offered:
        endings = listed([*dict.fromkeys(map(ending_for, offered))], conjunction="or")
        raise InputError(f"Cannot write {printable(path or '')}: end it in {endings}.", "path")
    return style


@contextmanager
def replacing(path: str, binary: bool = False) -> Iterator[IO[Any]]:
    """A file that takes the place of `path` only once it is complete."""
    refuse_input(path)
    path = os.path.expanduser(path)
    mode, encoding = ("b", None) if binary else ("", "utf-8")
    try:
        stream = _open_stream(path)
        if stream is not None or (os.path.exists(path) and not os.path.isfile(path)):
            target = path if stream is None else os.dup(stream)  # these cannot be swapped
            with open(target, f"w{mode}", encoding=encoding) as file:
                yield file
        else:
            with _draft_of(os.path.realpath(path), mode, encoding) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {printable(path)}: {error.strerror}. Choose another path.", "path"
        ) from None


def _open_stream(path: str) -> int | None:
    """The descriptor that a path such as /dev/stdout stands for, or that is writing to it."""
    link = path
    for _ in range(MOST_LINKS):
        folder, name = os.path.realpath(os.path.dirname(link)), os.path.basename(link)
        if re.fullmatch(rf"/dev/fd|/proc/{os.getpid()}(/task/\d+)?/fd", folder) and name.isdigit():
            return int(name)
        if not os.path.islink(link):
            break
        link = os.path.join(folder, os.readlink(link))
    for stream in (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.fstat(stream), os.stat(path)):
                return stream
    return None


@contextmanager
def _draft_of(path: str, mode: str, encoding: str | None) -> Iterator[IO[Any]]:
    draft = os.path.join(os.path.dirname(path), f".perceptron-{os.urandom(4).hex()}.part")

    def discard() -> None:
        with suppress(FileNotFoundError):
            os.unlink(draft)

    atexit.register(discard)  # a background thread is not unwound when the app quits
    try:
        with open(draft, f"x{mode}", encoding=encoding) as file:
            with suppress(FileNotFoundError):
                os.close(os.open(path, os.O_WRONLY))  # a read-only file is not ours to replace
                os.chmod(draft, os.stat(path).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        stop_if_cancelled()
        os.replace(draft, path)
    finally:
        discard()
        atexit.unregister(discard)


def write_lines(
    lines: Iterable[str], file: IO[str], on_progress: Callable[[int], None] = lambda count: None
) -> None:
    """Write in batches. Lines made before a failure are written too."""
    batch: list[str] = []
    size = 0
    try:
        for count, line in enumerate(lines, 1):
            batch.append(line)
            if (size := size + len(line)) > CHARACTERS_AT_ONCE:
                text, batch, size = "\n".join(batch), [], 0
                file.write(text + "\n")
                stop_if_cancelled()
                on_progress(count)
    finally:
        file.write("".join(f"{line}\n" for line in batch))
        file.flush()
