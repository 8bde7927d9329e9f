from collections.abc import Iterator
from typing import Any

import click

from engine.learning.run import Run
from engine.proofs.ending import conclude
from engine.proofs.margin import margin_of_run
from engine.writing.reports import ending_report
from tui.cli import plumbing
from tui.cli.output import emit, finish, open_problem, watching


@plumbing.command(
    "train",
    "train xor",
    "train '3,3:1 4,3:1 1,1:-1' --preset fausett --margin",
    "train mine.csv --standardize --keep best --test 20%",
)
@plumbing.format_flag("table", "json")
@plumbing.output_flag()
@click.option("--margin", is_flag=True, help="Add the margins, and the theorem's bound.")
@plumbing.data_and_settings
def command(data: str, style: str, output: str | None, margin: bool, **values: Any) -> None:
    problem = open_problem(data, plumbing.typed(values))
    if margin:
        problem.refuse_layers("--margin")
    run = Run(problem)

    def lines() -> Iterator[str]:  # lazily, so that a bad path is refused before a long run
        ending = conclude(finish(run))
        parted = bool(run.twin and run.twin.note)
        margins = margin_of_run(problem, ending.end.weights, parted) if margin else None
        counts = run.corrections_by_row(ending.end.state.step) if margin else ()
        yield from ending_report(ending, style, margins, counts)

    with watching(run):
        emit(lines(), output)
