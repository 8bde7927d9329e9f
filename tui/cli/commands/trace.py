import click

from engine.learning.run import Run
from engine.writing.traces import FORMATS, Trace, losses, read_steps, trace_lines
from tui.cli import plumbing
from tui.cli.output import Call, notice, scan, watching


@plumbing.command(
    "trace",
    "trace --format classic",
    "trace xor --corrections",
    "trace or --format csv -o or.csv",
    prints=list(FORMATS),
)
@click.option("--steps", default=":", metavar="A:B", help="Only these steps, both included.")
@click.option("--corrections", is_flag=True, help="Only the steps that are mistakes.")
@click.option("--after", is_flag=True, help="Show the weights after each update, not before.")
@click.option("--squared-error", is_flag=True, help="Add Adaline's, and its sum in the epoch.")
@plumbing.data_and_settings
def command(call: Call, steps: str, corrections: bool, after: bool, squared_error: bool) -> None:
    run = Run(call.problem())
    if lost := losses(run.problem, call.style):
        notice(lost)
    with watching(run):
        trace = Trace(run, *read_steps(steps), corrections, after, scan, squared_error)
        call.emit(trace_lines(trace, call.style))
