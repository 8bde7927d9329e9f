import click

from engine.base.words import counted
from engine.explaining.outcomes import outcome_sentence
from engine.learning.run import Run
from engine.reading.loading import load_new
from engine.reading.sources import file_choices
from engine.writing.answers import prediction_report
from tui.cli import plumbing
from tui.cli.output import Call, finish, notice, one_standard_input, tell_notes, watching


@plumbing.command(
    "predict",
    "predict '2,2 5,1' '3,3:1 4,3:1 1,1:-1'",
    "predict new.csv train.csv --keep best",
    prints=["table", "csv", "json"],
)
@click.argument("new", shell_complete=plumbing.completing(files=True))
@plumbing.data_and_settings
def command(call: Call, new: str) -> None:
    """NEW is a file or typed rows, with or without classes. Its columns are matched to those of
    DATA by name, or else by position."""
    one_standard_input(new, call.data)
    problem = call.problem()
    rows = load_new(new, problem.given, file_choices(call.typed), for_test=False)
    tell_notes(rows)
    with watching(run := Run(problem)):
        end = finish(run)
    doubt = f" It gets {counted(end.wrong, 'training row')} wrong." if end.wrong else ""
    notice(outcome_sentence(end) + doubt)
    call.emit(prediction_report(problem, end.weights, rows, call.style))
