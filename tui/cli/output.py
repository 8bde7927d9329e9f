"""What the printing commands share. Results go to stdout or a file; all else to stderr."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from threading import Timer
from time import monotonic
from typing import IO, Any, NamedTuple

from engine.base.errors import InputError
from engine.base.words import printable
from engine.data.dataset import Dataset
from engine.explaining.outcomes import refuse_overflow
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.settings import read_settings
from engine.learning.state import Until
from engine.learning.stopping import End
from engine.opening import open_data
from engine.writing.saving import replacing, write_lines
from tui.terminal.charset import Charset, detect_charset

QUIET_FOR = 0.4  # seconds before progress appears
BETWEEN_UPDATES = 0.1


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr)


class Call(NamedTuple):
    """What a command is given, besides its own flags."""

    data: str
    typed: dict[str, str]  # the settings and file options, as the text that the engine reads
    style: str  # the format, as asked for or as the output's ending names it
    asked_style: str | None
    output: str | None

    def problem(self, needs_classes: bool = True) -> Problem:
        return open_problem(self.data, self.typed, needs_classes)

    def emit(self, lines: Iterable[str]) -> None:
        emit(lines, self.output)


def open_problem(word: str, typed: Mapping[str, str], needs_classes: bool = True) -> Problem:
    """Says what was read."""
    settings = read_settings(typed)  # first, so that a typo is not kept waiting by a large file
    source = open_data(word, typed, settings, needs_classes=needs_classes)
    tell_notes(source)
    return Problem(source, settings, learns=needs_classes)


def tell_notes(data: Dataset) -> None:
    for note in (*data.notes, *(data.test.notes if data.test else ())):
        notice(note)


def one_standard_input(*words: str) -> None:
    if words.count("-") > 1:
        raise InputError("Only one input can be standard input; give the other as a file.")


class Progress:
    """One line on a terminal's stderr, rewritten in place."""

    def __init__(self) -> None:
        self._due, self._length = monotonic() + QUIET_FOR, 0

    @property
    def is_due(self) -> bool:
        return monotonic() >= self._due and sys.stderr.isatty()

    def show(self, text: str) -> None:
        if self.is_due:
            self._due = monotonic() + BETWEEN_UPDATES
            print(f"\r{text:{self._length}}", end="", file=sys.stderr, flush=True)
            self._length = len(text)

    def clear(self) -> None:
        if self._length:
            print(f"\r{'':{self._length}}\r", end="", file=sys.stderr, flush=True)
            self._length = 0


def standing(run: Run) -> str:
    state = run.frontier
    return f"step {state.step:,}, epoch {state.epoch:,}, {state.corrections:,} corrections"


def scan(run: Run, until: Until) -> None:
    """Scan with progress, and say once how a long run could go faster."""
    progress, advised = Progress(), bool(run.speed_advice)

    def report() -> None:
        nonlocal advised
        if not advised and (advice := run.speed_advice):
            progress.clear()
            notice(advice)
            advised = True
        progress.show(f"{run.progress(until):4.0%}  {standing(run)}")

    try:
        run.scan_to(until, report)
    finally:
        progress.clear()


def finish(run: Run) -> End:
    scan(run, Until())
    refuse_overflow(run.end)
    return run.finish()


@contextmanager
def watching(run: Run) -> Iterator[None]:
    """Says where the run stood if it is interrupted, and where its floats went astray."""
    try:
        yield
    except KeyboardInterrupt:
        from engine.explaining.arithmetic import equation

        problem, weights = run.problem, run.problem.weights(run.frontier.w)
        line = f": {equation(problem, weights, most=8)}" if problem.is_perceptron else ""
        print(f"\nInterrupted at {standing(run)}{line}", end="", file=sys.stderr)
        raise
    finally:
        if run.twin and run.twin.note:
            notice(run.twin.note)


def unwind_on_signals() -> None:
    """Makes SIGTERM and SIGHUP run the clean-up that Ctrl+C runs."""
    import signal

    def leave(number: int, _: object) -> None:
        if not isinstance(sys.exception(), SystemExit):  # a second must not cut the clean-up short
            sys.exit(128 + number)

    def send_again(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops an exit that is raised inside a fork's hooks, or in a finalizer."""
        if isinstance(lost.exc_value, SystemExit) and isinstance(lost.exc_value.code, int):
            Timer(0.1, os.kill, (os.getpid(), lost.exc_value.code - 128)).start()
        else:
            sys.__unraisablehook__(lost)

    sys.unraisablehook = send_again
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, leave)


@contextmanager
def saving(path: str, binary: bool = False) -> Iterator[IO[Any]]:
    unwind_on_signals()
    with replacing(path, binary=binary) as file:
        yield file


def output_charset(ascii_only: bool | None = None) -> Charset:
    """For drawings. On Windows, a pipe's reader may assume any code page."""
    is_utf = (sys.stdout.encoding or "utf").lower().startswith("utf")
    is_safe = sys.stdout.isatty() if sys.platform == "win32" else is_utf
    return detect_charset(ascii_only if is_safe else ascii_only is not False)


def emit(lines: Iterable[str], path: str | None = None) -> None:
    progress = Progress()

    def report(count: int) -> None:
        if path or not sys.stdout.isatty():
            progress.show(f"{count:,} lines written")

    try:
        if path and path != "-":
            with saving(path) as file:
                write_lines(lines, file, report)
        else:
            write_lines(lines, sys.stdout, report)
    except BrokenPipeError:
        # The reader has all that it wants. Without this, Python complains at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        raise InputError(f"Cannot write the output: {error.strerror}. Send it elsewhere.") from None
    finally:
        progress.clear()
