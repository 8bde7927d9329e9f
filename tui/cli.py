"""The command line: words to settings and data. Each command imports only what it needs."""

import inspect
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import click

from engine.errors import InputError
from engine.gates import GATES
from engine.settings import OPTIONS, PRESET, SWITCH, Option
from engine.sources import FILE_OPTIONS
from engine.words import printable

F = TypeVar("F", bound=Callable[..., Any])
EXIT_DIFFERENCE, EXIT_BAD_INPUT, EXIT_INTERRUPTED = 1, 2, 130
TRACE_FORMATS = ("table", "classic", "csv", "json", "markdown", "latex")
SECTIONS = {
    **{option.field: "Settings" for option in (PRESET, *OPTIONS)},
    **{option.field: "Files" for option in FILE_OPTIONS},
}
DATA_HELP = (
    f"DATA is a gate ({', '.join(GATES)}), a truth table such as 0110, or a file. "
    "The default is and."
)


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title in ("Options", "Settings", "Files"):
            options = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
            params = [p for p in options if SECTIONS.get(p.name or "", "Options") == title]
            if records := [record for p in params if (record := p.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records)


class AppCommand(Command):
    """`perceptron` with no command's name. Its help and completion offer the commands too."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(n, c.get_short_help_str(70)) for n, c in COMMANDS.items()])
        super().format_options(ctx, formatter)

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        if args and args[0] in COMMANDS:
            return COMMANDS[args[0]].make_context(f"{info_name} {args[0]}", args[1:], **extra)
        return super().make_context(info_name, args, parent, **extra)

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.command is self:
            return super().invoke(ctx)
        if os.path.isfile(name := str(ctx.command.name)):
            click.echo(f"'{name}' is the command; for the file, write ./{name}.", err=True)
        return ctx.command.invoke(ctx)


def _completer(words: Callable[[], Iterable[str]], files: bool = False) -> Callable[..., list[Any]]:
    def complete(ctx: click.Context, param: click.Parameter, begun: str) -> list[Any]:
        from glob import escape, glob

        from click.shell_completion import CompletionItem

        paths = [p + "/" * os.path.isdir(p) for p in glob(f"{escape(begun)}*")] if files else []
        return [CompletionItem(word) for word in (*words(), *paths) if word.startswith(begun)]

    return complete


def declared(options: Sequence[Option]) -> Callable[[F], F]:
    """Flags from their declarations. Values stay text: the engine reads and judges them."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            name, more = f"--{option.name}", dict[str, Any]()
            if option.choices == SWITCH:
                name += f"/--no-{option.name}"
            else:
                more["metavar"] = option.metavar or "|".join(option.choices)
                more["shell_complete"] = _completer(option.choices.__iter__)
            command = click.option(name, option.field, default=None, help=option.help, **more)(
                command
            )
        return command

    return decorate


def run_options(command: F) -> F:
    is_app = command.__name__ == "app"
    complete = _completer(lambda: [*(COMMANDS if is_app else ()), *GATES], files=True)
    command = declared((PRESET, *OPTIONS, *FILE_OPTIONS))(command)
    return click.argument("data", default="and", shell_complete=complete)(command)


def output_options(*formats: str) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        command = click.option(
            "-o",
            "--output",
            type=click.Path(readable=False),
            metavar="FILE",
            help="Write to this file, whole or not at all.",
        )(command)
        choice = click.Choice(formats, case_sensitive=False)
        return click.option(
            "--format", "style", type=choice, default=formats[0], help="How to write it."
        )(command)

    return decorate


def typed(values: dict[str, Any]) -> dict[str, str]:
    """The flags that were given, as the text that the engine reads."""
    given = {field.replace("_", "-"): value for field, value in values.items() if value is not None}
    return {name: SWITCH[v] if isinstance(v, bool) else v for name, v in given.items()}


def command(
    *examples: str, cls: type[Command] = Command, **settings: Any
) -> Callable[[Callable[..., Any]], click.Command]:
    epilog = "\b\nExamples:\n" + "\n".join(
        f"  perceptron {example}".rstrip() for example in examples
    )
    return click.command(
        cls=cls, epilog=epilog, context_settings={"help_option_names": ["-h", "--help"], **settings}
    )


@command(
    "", "xor --play", "or --preset fausett --at 5", "iris.data --inputs 1,3 --classes Iris-setosa,Iris-versicolor", "trace --help",
    cls=AppCommand,
)  # fmt: skip
@click.option("--at", default="0", metavar="STEP", help="Open at this step.")
@click.option("--play", is_flag=True, help="Start playing at once.")
@click.option(
    "--ascii/--no-ascii",
    "ascii_only",
    default=None,
    help="Draw in 7-bit characters. Default: by locale.",
)
@click.version_option(package_name="perceptron-tui", prog_name="perceptron")
@run_options
def app(data: str, at: str, play: bool, ascii_only: bool | None, **values: Any) -> int:
    """Watch a perceptron learn, one key at a time."""
    from tui.launch import launch

    return launch(data, typed(values), at, play, ascii_only, list(COMMANDS))


@command("trace --format classic", "trace xor --corrections", "trace or --format csv -o or.csv")
@output_options(*TRACE_FORMATS)
@click.option("--steps", default=":", metavar="A:B", help="Only these steps, both included.")
@click.option("--corrections", is_flag=True, help="Only the steps that are mistakes.")
@click.option("--after", is_flag=True, help="Show the weights after each update, not before.")
@run_options
def trace(
    data: str,
    style: str,
    output: str | None,
    steps: str,
    corrections: bool,
    after: bool,
    **values: Any,
) -> None:
    """Print every step of a run."""
    from tui import commands

    commands.trace(commands.open_run(data, typed(values)), style, output, steps, corrections, after)


@command("train xor", "train and --fixed", "train sonar.csv --epochs 300000 --format json")
@output_options("table", "json")
@run_options
def train(data: str, style: str, output: str | None, **values: Any) -> None:
    """Print how a run ends, and why."""
    from tui import commands

    commands.train(commands.open_run(data, typed(values)), style, output)


@command("eval and --weights 1,1 --bias -1.5", "eval nand --weights -1,-1 --bias 1.5")
@output_options("table", "csv", "json")
@run_options
def eval(data: str, style: str, output: str | None, **values: Any) -> None:
    """Print net and y for each row under the start weights."""
    from tui import commands

    commands.evaluate(commands.open_run(data, typed(values)), style, output)


@command(
    "circuit xor",
    "circuit full-adder 1 0 1",
    "circuit add 19 23 --learned",
    ignore_unknown_options=True,
)
@output_options("table", "json")
@click.option(
    "--learned", is_flag=True, help="Use gates that the engine trains, not hand-set ones."
)
@click.argument(
    "name", shell_complete=_completer(lambda: ["xor", "half-adder", "full-adder", "add"])
)
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
def circuit(
    name: str, inputs: tuple[str, ...], learned: bool, style: str, output: str | None
) -> None:
    """Evaluate a network of perceptrons.

    NAME is xor, half-adder, full-adder, a truth table such as 01101001, or add. With bits as
    inputs, each neuron's sum is shown; without, the whole truth table. add takes two whole numbers.
    """
    from tui import commands

    commands.circuit(name, inputs, learned, style, output)


@command("check homework.xlsx", "check mine.csv or --rate 0.1", "check mine.csv --column theta=H")
@output_options("table", "json")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=COL",
    help="Say what a column of the sheet holds.",
)
@click.argument("sheet_path", metavar="SHEET", type=click.Path(readable=False))
@run_options
def check(
    sheet_path: str,
    data: str,
    columns: tuple[str, ...],
    style: str,
    output: str | None,
    **values: Any,
) -> int:
    """Compare a hand-made table with the true trace.

    SHEET is CSV, TSV or .xlsx. The exit status is 1 if it differs.
    """
    from tui import commands

    matches = commands.check(sheet_path, data, typed(values), columns, style, output)
    return 0 if matches else EXIT_DIFFERENCE


COMMANDS = {str(each.name): each for each in (trace, train, eval, circuit, check)}
for each in (app, trace, train, eval, check):
    each.help = f"{inspect.cleandoc(each.help or '')}\n\n{DATA_HELP}"


def main(args: Sequence[str] | None = None) -> None:
    try:
        status = app.main(args, "perceptron", standalone_mode=False)
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "perceptron"
        status = _fail(f"{error.format_message()} See '{where} --help'.")
    except InputError as error:
        status = _fail(str(error))
    except click.Abort:
        status = EXIT_INTERRUPTED
    sys.exit(status or 0)


def _fail(message: str) -> int:
    click.echo(f"perceptron: {printable(message)}", err=True)
    return EXIT_BAD_INPUT
