from collections.abc import Iterator

import click

from engine.base.errors import InputError
from engine.learning.settings import read_settings
from engine.opening import open_data
from engine.sweeps import DEFAULT_RUNS, Sweep
from engine.writing.pictures import STILL, Captions, read_captions
from engine.writing.sweep_reports import ASCII_BLOCKS, BLOCKS, sweep_report
from tui.cli import plumbing
from tui.cli.output import (
    Call,
    Progress,
    emit,
    notice,
    output_charset,
    saving,
    tell_notes,
    unwind_on_signals,
)


@plumbing.command(
    "sweep",
    "sweep line --vary rows=10,100 --order random-mistake --test 1000",
    "sweep mine.csv --order shuffle-once --runs 2000 -o orders.png",
    "sweep and --update adaline --vary rate=0.01,0.1,0.8 --epochs 20 -o rates.png",
    "sweep and --vary at-zero=fire,silent,mistake",
    also_writes=STILL,
    prints=["table", "csv", "json"],
)
@click.option("--runs", metavar="N", help=f"In each group: {DEFAULT_RUNS}, or 1 if none is random.")
@click.option("--vary", multiple=True, metavar="NAME=V1,V2", help="A group for each value.")
@click.option("--show", type=click.Choice(["curve"]), help="Draw each group's first run by epoch.")
@plumbing.caption_flags
@plumbing.data_and_settings
def command(
    call: Call, runs: str | None, vary: tuple[str, ...], show: str | None, **words: str | None
) -> None:
    """Run i of each group uses --seed plus i. Ctrl+C gives the results so far."""
    data, typed, style, asked_style, output = call
    captions = read_captions(**words)
    if (show or captions != Captions()) and style not in STILL:
        raise InputError("--show, --title and --axes are for a figure; add such as -o sweep.png.")
    source = open_data(data, typed, read_settings(typed))
    tell_notes(source)
    sweep = Sweep(source, typed, vary, runs)
    if not sweep.is_random and (sweep.runs > 1 or not vary):
        notice("Nothing here is random, so every run is the same; try --order shuffle-once.")
    # Beside a picture, --format chooses what is printed.
    printed = asked_style or style
    blocks = ASCII_BLOCKS if output_charset().ascii_only else BLOCKS

    def lines() -> Iterator[str]:  # lazily, so that a bad path is refused before a long sweep
        _carry_out(sweep)
        yield from sweep_report(sweep, printed, blocks)

    if output and style in STILL:
        with saving(output, binary=True) as file:
            emit(lines())
            from engine.writing.figures import save_sweep, save_sweep_curves

            save = save_sweep_curves if show or sweep.runs == 1 else save_sweep
            save(sweep, style, file, captions)
    else:
        emit(lines(), output)
    if sweep.done < sweep.total:
        raise click.Abort


def _carry_out(sweep: Sweep) -> None:
    progress = Progress()

    def report() -> None:
        if progress.is_due:
            done, total = sweep.done, sweep.total
            progress.show(f"{done / total:4.0%}  {done:,} of {total:,} runs")

    unwind_on_signals()
    try:
        sweep.carry_out(report, may_fork=True)
    except KeyboardInterrupt:
        progress.clear()
        notice(f"Interrupted after {sweep.done:,} of {sweep.total:,} runs.")
        if not sweep.done:  # nothing to put in place of an earlier file
            raise
    progress.clear()
