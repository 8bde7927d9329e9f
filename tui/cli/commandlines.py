"""Commands for the user to copy."""

from collections.abc import Mapping

from engine.base.words import shell_words
from engine.learning.problem import Problem
from engine.learning.settings import OPTIONS, PRESET, as_flags
from engine.reading.sources import FILE_OPTIONS, is_built_in
from tui.cli.plumbing import COMMANDS


def command_line(*words: str) -> str:
    return shell_words("perceptron", *words)


def flags_typed(typed: Mapping[str, str]) -> list[str]:
    options = (each for each in (PRESET, *OPTIONS, *FILE_OPTIONS) if each.name in typed)
    return [word for each in options for word in each.flag(typed[each.name].strip())]


def reopening(problem: Problem, step: int) -> str:
    """The command that opens this run at this step."""
    kind, word, choices = problem.source.origin
    clashes = is_built_in(word) or word in COMMANDS or word.startswith("-")
    data = f"./{word}" if clashes and kind == "file" else word
    flags = *flags_typed(dict(choices)), *as_flags(problem.settings)
    return command_line(data, *flags, "--at", str(step))
