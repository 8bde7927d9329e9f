"""The click plumbing that the commands share: flags from their declarations, help, completion."""

import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from glob import escape, glob
from importlib import import_module
from typing import Any, TypeVar

import click

from engine.base.options import SWITCH, Option, as_typed
from engine.base.words import listed
from engine.data.gates import GATES
from engine.data.generators import GENERATORS
from engine.learning.settings import GROUPS, OPTIONS, PRESET
from engine.reading.sources import FILE_OPTIONS
from engine.writing.saving import format_for
from tui.cli.output import Call, notice

F = TypeVar("F", bound=Callable[..., Any])

# To add a command, enter it here and write its module in `commands`.
JOBS = {
    "Run a neuron": {
        "trace": "Print every step of a run.",
        "train": "Print how a run ends, and why.",
        "predict": "Train, and then classify new rows.",
        "eval": "Print net and y for each row under the start weights.",
        "plot": "Draw a run: in characters, or as SVG, PDF, PNG or GIF.",
        "sweep": "Compare many runs.",
        "circuit": "Evaluate a network of perceptrons.",
    },
    "Check and teach": {
        "check": "Check a hand-made table, or what your own program prints.",
        "homework": "Write different exercises for a class, with keys.",
        "mark": "Mark a class's sheets.",
    },
}
COMMANDS = {name: summary for job in JOBS.values() for name, summary in job.items()}
SECTIONS = {
    "Neuron": (PRESET, *GROUPS["Neuron"]),
    "Learning": GROUPS["Learning"],
    "Several neurons": GROUPS["Several neurons"],
    "Data": GROUPS["Data"],
    "Files": FILE_OPTIONS,
}
USUAL_SETTINGS = {"preset", "rate", "weights", "bias", "at-zero", "bipolar", "update", "epochs"}
USUAL_SETTINGS |= {"target", "inputs", "classes"}
PATH = click.Path(readable=False)  # the engine says what is wrong with it
DATA_HELP = (
    f"DATA is a gate ({', '.join(GATES)}; the default is and), a truth table such as 0110, "
    f'generated data ({", ".join(GENERATORS)}), rows such as "3,3:1 1,1:-1", or a file.'
)


def load_command(name: str) -> click.Command:
    command: click.Command = import_module(f"tui.cli.commands.{name}").command
    return command


def _show_all(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        ctx.meta["help-all"] = True
        click.echo(ctx.get_help())
        ctx.exit()


class Command(click.Command):
    """Its help has examples, and shows the rarer settings only on request."""

    def __init__(
        self,
        name: str,
        examples: Sequence[str],
        prints: Sequence[str] = (),
        also_writes: Sequence[str] = (),
        **options: Any,
    ) -> None:
        """It `prints` the formats that --format takes; only a file's ending asks for the others."""
        super().__init__(name, **options)
        self._examples, self._formats = examples, [*prints, *also_writes]
        if prints:
            output_flag(_output_help(also_writes))(format_flag(*prints)(self))
            self.params = self.params[-2:] + self.params[:-2]
        self.context_settings["help_option_names"] = ["-h", "--help"]
        paragraphs = [COMMANDS.get(name, ""), inspect.cleandoc(self.help or "")]
        if any(p.name == "data" and isinstance(p, click.Argument) for p in self.params):
            paragraphs.append(DATA_HELP)
        if any(param.name == "preset" for param in self.params):
            flag = {"is_flag": True, "expose_value": False, "is_eager": True, "callback": _show_all}
            self.params.append(click.Option(["--help-all"], help="Show every setting.", **flag))  # type: ignore[arg-type]
        self.help = "\n\n".join(filter(None, paragraphs))

    def invoke(self, ctx: click.Context) -> Any:
        """The command gets a `Call`, and then its own flags by name."""
        if self.name in COMMANDS and os.path.isfile(self.name):
            notice(f"'{self.name}' is the command; for the file, write ./{self.name}.")
        params, options = ctx.params, (each for own in SECTIONS.values() for each in own)
        given = ((option.name, params.pop(option.field, None)) for option in options)
        typed = {name: as_typed(value) for name, value in given if value is not None}
        asked, output = params.pop("style", None), params.pop("output", None)
        style = format_for(output, self._formats, asked) if self._formats else asked
        params["call"] = Call(params.pop("data", None) or "", typed, style, asked, output)
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self._examples:  # double quotes work in cmd.exe too
                formatter.write(f"  perceptron {example}".rstrip().replace("'", '"') + "\n")
        options = {p.name: p for p in self.get_params(ctx) if isinstance(p, click.Option)}
        sections = {title: [*own] for title, own in SECTIONS.items()}
        settings = {option.field for own in sections.values() for option in own}
        if not ctx.meta.get("help-all"):
            usual = [
                option
                for own in sections.values()
                for option in own
                if option.name in USUAL_SETTINGS
            ]
            sections = {"Usual settings (--help-all has the rest)": usual}
        named = {title: [option.field for option in own] for title, own in sections.items()}
        for title, names in {"Options": [n for n in options if n not in settings], **named}.items():
            records = (options[name].get_help_record(ctx) for name in names if name in options)
            # Every switch has its --no- form, so only the first is spelled out.
            if shown := [(flag.partition(" / ")[0], text) for flag, text in filter(None, records)]:
                with formatter.section(title):
                    formatter.write_dl(shown, col_max=26)


class DefaultCommand(Command):
    """Runs unless the first word names another command. A click group cannot take DATA itself."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{name:8}", summary) for name, summary in commands.items()])
        super().format_options(ctx, formatter)

    def make_context(self, info_name: Any, args: list[str], *rest: Any, **extra: Any) -> Any:
        if args and args[0] in COMMANDS:  # as shell completion asks
            return load_command(args[0]).make_context(f"{info_name} {args[0]}", args[1:], **extra)
        return super().make_context(info_name, args, *rest, **extra)


def command(name: str, *examples: str, **options: Any) -> Callable[[Callable[..., Any]], Command]:
    return click.command(name, cls=Command, examples=examples, **options)


def completing(words: Iterable[str] = (), files: bool = False) -> Callable[..., list[str]]:
    def complete(ctx: click.Context, param: click.Parameter, begun: str) -> list[str]:
        paths = [path + "/" * os.path.isdir(path) for path in glob(f"{escape(begun)}*") if files]
        is_first = isinstance(ctx.command, DefaultCommand) and param.name == "data"
        known = (*(COMMANDS if is_first else ()), *words, *paths)
        return [word for word in known if word.startswith(begun)]

    return complete


def flag(option: Option) -> Callable[[F], F]:
    """Its value stays text: the engine reads and judges it."""
    name = f"--{option.name}"
    if option.choices == SWITCH:
        return click.option(f"{name}/--no-{option.name}", default=None, help=option.help)
    metavar, text = option.metavar or "|".join(option.choices), option.help
    if len(name + metavar) > 24:
        metavar, text = "NAME", f"{text} One of {', '.join(option.choices)}."
    elif option.words[1:]:
        text = f"{text} Named: {', '.join(option.words)}."
    complete = completing((*option.choices, *option.words), option.metavar in ("FILE", "ROWS"))
    return click.option(name, metavar=metavar, help=text, shell_complete=complete)


def flags(*options: Option) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = flag(option)(function)
        return function

    return decorate


settings_flags = flags(PRESET, *OPTIONS, *FILE_OPTIONS)
complete_data = completing([*GATES, *GENERATORS], files=True)


def data_and_settings(function: F) -> F:
    argument = click.argument("data", default="and", shell_complete=complete_data)
    return argument(settings_flags(function))


def output_flag(help: str) -> Callable[[F], F]:
    return click.option("-o", "--output", type=PATH, metavar="FILE", help=help)


def _output_help(also_writes: Sequence[str]) -> str:
    if not also_writes:
        return "Write this file, in the format that its ending names."
    endings = listed([f".{style}" for style in also_writes], conjunction="or")
    return f"Write this file; it may also end in {endings}."


ascii_flag = click.option(
    "--ascii/--no-ascii", "ascii_only", default=None, help="Use 7-bit characters."
)


def caption_flags(function: F) -> F:
    axes = click.option("--axes", metavar="A,B", help="Your own names for the figure's axes.")
    return click.option("--title", metavar="TEXT", help="Your own title for it.")(axes(function))


def format_flag(*formats: str, default: str | None = None) -> Callable[[F], F]:
    choice = click.Choice(formats, case_sensitive=False)
    text = f"One of {', '.join(formats)}."
    return click.option(
        "--format", "style", type=choice, default=default, metavar="NAME", help=text
    )
