from typing import Any

import click

from engine.base.words import counted
from engine.explaining.outcomes import outcome_sentence
from engine.learning.run import Run
from engine.reading.loading import load_new
from engine.reading.sources import file_choices
from engine.writing.answers import prediction_report
from tui.cli import plumbing
from tui.cli.output import (
    emit,
    finish,
    notice,
    one_standard_input,
    open_problem,
    tell_notes,
    watching,
)


@plumbing.command(
    "predict", "predict '2,2 5,1' '3,3:1 4,3:1 1,1:-1'", "predict new.csv train.csv --keep best"
)
@plumbing.format_flag("table", "csv", "json")
@plumbing.output_flag()
@click.argument("new", shell_complete=plumbing.completing(files=True))
@plumbing.data_and_settings
def command(new: str, data: str, style: str, output: str | None, **values: Any) -> None:
    """NEW is a file or typed rows, with or without classes. Its columns are matched to those of
    DATA by name, or else by position."""
    one_standard_input(new, data)
    typed = plumbing.typed(values)
    problem = open_problem(data, typed)
    rows = load_new(new, problem.given, file_choices(typed), for_test=False)
    tell_notes(rows)
    run = Run(problem)
    with watching(run):
        end = finish(run)
    doubt = f" It gets {counted(end.wrong, 'training row')} wrong." if end.wrong else ""
    notice(outcome_sentence(end) + doubt)
    emit(prediction_report(problem, end.weights, rows, style), output)
