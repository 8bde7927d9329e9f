"""Opens the app if there is a terminal for it, and says how to come back when it closes."""

import atexit
import gc
import os
import sys
from collections.abc import Mapping
from contextlib import suppress

from engine.base.errors import Ambiguity, InputError
from engine.data.gates import gate
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.settings import DEFAULTS, read_settings
from engine.learning.state import AT
from engine.opening import open_data
from engine.reading.sources import file_choices
from tui.cli import edits
from tui.cli.output import emit, notice, scan, tell_notes, watching
from tui.cli.plumbing import COMMANDS
from tui.terminal.charset import detect_charset

HUNG_UP = 129
REMINDER = "Your edited points were kept. Quitting prints the command that opens them."


def has_terminal() -> bool:
    connected = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return connected and os.environ.get("TERM") not in ("dumb", "unknown")


def launch(
    word: str, typed: Mapping[str, str], at: str, ascii_only: bool | None, **modes: bool
) -> int:
    step, settings, must_ask = AT.parse(at), read_settings(typed), False
    if word in COMMANDS:
        raise InputError(f"Put the command first, as in: perceptron {word} --rate 0.5")
    if "-" in (word, settings.test, typed.get("labels")) and has_terminal():
        raise InputError("The app needs standard input for its keys; give a file, or use trace.")
    try:
        source = open_data(word, typed, settings, COMMANDS)
        tell_notes(source)
        problem = Problem(source, settings)
    except Ambiguity:
        if not (has_terminal() and os.path.isfile(os.path.expanduser(word))):
            raise
        problem, must_ask = Problem(gate("and"), DEFAULTS), True
    if not has_terminal():
        _print_trace(Run(problem))
        return 0

    gc.disable()  # until the first frame: nothing made by then is garbage
    from tui.app import PerceptronApp, UnsettledFile

    file = UnsettledFile(os.path.expanduser(word), file_choices(typed), settings)
    reminders, charset = edits.reminders(), detect_charset(ascii_only)
    remark = REMINDER if reminders else ""
    app = PerceptronApp(
        problem, step, charset, unsettled=file if must_ask else None, remark=remark, **modes
    )

    def keep_edits() -> None:
        for edited in app.main.unsaved:
            edits.leave_reminder(edited)

    status = app.run_in_terminal(keep_edits)
    last = app.player.problem
    try:
        if status:
            keep_edits()
            emit(edits.ways_back(app.main.unsaved, needs_file=True))
        else:
            others = [each for each in app.main.unsaved if each.source.origin != last.source.origin]
            lines = [*edits.ways_back(others), *edits.way_back(last, app.player.state.step)]
            emit([*reminders.values(), *lines])
            for path in reminders:
                with suppress(OSError):
                    path.unlink()
    except InputError:  # the terminal has gone
        keep_edits()
        status = status or HUNG_UP
    # Python's own exit aborts if a job is still in C++, and gives 120 if the terminal has gone.
    atexit._run_exitfuncs()
    os._exit(status)


def _print_trace(run: Run) -> None:
    from engine.writing.traces import Trace, trace_lines

    notice("No terminal, so here is the trace. For the app, use a terminal (over SSH: ssh -t).")
    with watching(run):
        emit(trace_lines(Trace(run, scan=scan), "table"))
