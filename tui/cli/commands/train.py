from collections.abc import Iterator

import click

from engine.learning.run import Run
from engine.proofs.ending import conclude
from engine.proofs.margin import margin_of_run
from engine.writing.reports import ending_report
from tui.cli import plumbing
from tui.cli.output import Call, finish, watching


@plumbing.command(
    "train",
    "train xor",
    "train '3,3:1 4,3:1 1,1:-1' --preset fausett --margin",
    "train mine.csv --standardize --keep best --test 20%",
    prints=["table", "json"],
)
@click.option("--margin", is_flag=True, help="Add the margins, and the theorem's bound.")
@plumbing.data_and_settings
def command(call: Call, margin: bool) -> None:
    run = Run(problem := call.problem())
    if margin:
        problem.refuse_layers("--margin")

    def lines() -> Iterator[str]:  # lazily, so that a bad path is refused before a long run
        ending = conclude(finish(run))
        parted = bool(run.twin and run.twin.note)
        margins = margin_of_run(problem, ending.end.weights, parted) if margin else None
        counts = run.corrections_by_row(ending.end.state.step) if margin else ()
        yield from ending_report(ending, call.style, margins, counts)

    with watching(run):
        call.emit(lines())
