import click

from tui.cli import plumbing
from tui.cli.output import Call

EXAMPLES = ["", "xor --play", "'3,3:1 4,3:1 1,1:-1' --preset fausett", "blobs --view plot"]
VIEWS = click.Choice(["trace", "plot"])


@click.command(
    "app", cls=plumbing.DefaultCommand, examples=[*EXAMPLES, "--practice", "check --help"]
)
@click.option("--at", default="0", metavar="STEP", help="Open at this step, or at the end.")
@click.option("--play", is_flag=True, help="Start playing at once.")
@click.option("--view", type=VIEWS, default="trace", help="What fills the screen.")
@click.option("--practice", is_flag=True, help="Be asked for each step.")
@plumbing.ascii_flag
@click.version_option(package_name="perceptron-tui", prog_name="perceptron")
@plumbing.data_and_settings
def command(call: Call, at: str, view: str, ascii_only: bool | None, **modes: bool) -> int:
    """Watch a perceptron learn, one key at a time: j steps, ? helps and q quits."""
    from tui.cli.launching import launch

    return launch(call.data, call.typed, at, ascii_only, large_plot=view == "plot", **modes)
