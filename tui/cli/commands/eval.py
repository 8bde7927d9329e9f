import click

from engine.base.errors import InputError
from engine.data.dataset import UNKNOWN
from engine.proofs.margin import margin_of_weights
from engine.writing.answers import evaluation_report
from tui.cli import plumbing
from tui.cli.output import Call


@plumbing.command(
    "eval",
    "eval nand --weights -1,-1 --bias 1.5",
    "eval '1,2 3,-1' --weights 2,1 --threshold 1",
    prints=["table", "csv", "json"],
)
@click.option("--margin", is_flag=True, help="Add the margins of these weights.")
@plumbing.data_and_settings
def command(call: Call, margin: bool) -> None:
    """Rows need have no class."""
    problem = call.problem(needs_classes=False)
    if margin:
        problem.refuse_layers("--margin")
    if margin and UNKNOWN in problem.data.sides:
        raise InputError("--margin: a margin needs a class for every row; give them, or drop it.")
    margins = margin_of_weights(problem, problem.weights(problem.start.w)) if margin else None
    call.emit(evaluation_report(problem, call.style, margins))
