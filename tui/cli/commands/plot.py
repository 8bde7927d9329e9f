import click

from engine.explaining.outcomes import refuse_overflow
from engine.learning.run import Run
from engine.learning.state import AT, Until
from engine.picturing.choice import LAYERS, read_choice
from engine.writing.pictures import PICTURES, read_captions
from engine.writing.saving import format_for
from tui.cli import plumbing
from tui.cli.output import Call, saving, scan, watching


@plumbing.command(
    "plot",
    "plot",
    "plot and -o run.gif",
    "plot blobs --show margin -o margin.pdf",
    "plot and --at 4 --show update -o step.svg",
)
@plumbing.output_flag("A file ending in .svg, .pdf, .png or .gif.")
@click.option("--at", default="end", metavar="STEP", help="Draw the run as far as this step.")
@click.option("--show", default="", metavar="LIST", help=f"Layers to add: {', '.join(LAYERS)}.")
@click.option("--hide", default="", metavar="LIST", help="Layers to leave out.")
@plumbing.caption_flags
@plumbing.ascii_flag
@plumbing.data_and_settings
def command(
    call: Call, at: str, show: str, hide: str, ascii_only: bool | None, **words: str | None
) -> None:
    output = call.output
    step, kind = AT.parse(at), format_for(output, PICTURES) if output and output != "-" else None
    choice, captions = read_choice(show, hide), read_captions(**words)
    run = Run(call.problem())
    choice.check(run.problem)
    with watching(run):
        scan(run, Until(step))
        if run.frontier.step < step:
            refuse_overflow(run.end)
        if output and kind:
            with saving(output, binary=True) as file:
                from engine.writing.figures import save_run

                save_run(run, step, kind, file, choice, captions, may_fork=True)
        else:
            from tui.cli.character_plot import print_plot

            print_plot(run, step, choice, captions, ascii_only)
