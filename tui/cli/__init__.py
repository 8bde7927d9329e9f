"""The command line."""

import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Sequence

import click

from engine.base.errors import InputError, Refusal
from engine.base.inputs import forget_inputs
from engine.base.words import printable
from tui.cli.plumbing import COMMANDS, load_command

EXIT_BAD_INPUT, EXIT_INTERRUPTED = 2, 130
TYPED_ROWS = r"-[\d.][^A-Za-z]*([,:].*)?"


def main(args: Sequence[str] | None = None) -> None:
    words = [*(sys.argv[1:] if args is None else args)]
    # Typed rows may start with a minus sign. Behind a space, click does not take them for a flag.
    words = [f" {word}" if re.fullmatch(TYPED_ROWS, word) else word for word in words]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would lose most letters
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    atexit.register(gc.freeze)  # or leaving would spend a tenth of a short command on collecting
    forget_inputs()
    # Our products are small, and on a busy server NumPy's threads would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    name = words[0] if words and words[0] in COMMANDS else ""
    try:
        command = load_command(name or "app")
        path = f"perceptron {name}".rstrip()
        status = command.main(words[bool(name) :], path, "_PERCEPTRON_COMPLETE", False)
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "perceptron"
        status = _fail(f"{error.format_message()} See '{where} --help'.")
    except InputError as error:
        status = _fail(str(error))
        if isinstance(error, Refusal) and error.remedy:
            click.echo(f"  {printable(error.remedy)}", err=True)
    except click.Abort:
        status = EXIT_INTERRUPTED
    sys.exit(status or 0)


def _fail(message: str) -> int:
    click.echo(f"perceptron: {printable(message)}", err=True)
    return EXIT_BAD_INPUT
