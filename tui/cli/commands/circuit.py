from collections.abc import Iterable, Sequence
from itertools import product

import click

from engine.base.errors import InputError
from engine.circuits import CIRCUITS, add, fire, named_circuit, read_addend, read_bits
from engine.writing.circuit_reports import addition_report, circuit_report
from tui.cli import plumbing
from tui.cli.output import Call


@plumbing.command(
    "circuit",
    "circuit xor",
    "circuit full-adder 1 0 1",
    "circuit add 19 23 --learned",
    prints=["table", "json"],
)
@click.option(
    "--learned", is_flag=True, help="Use gates that the engine trains, not hand-set ones."
)
@click.argument("name", shell_complete=plumbing.completing([*CIRCUITS, "add"]))
@click.argument("words", nargs=-1, metavar="[INPUT]...")
def command(call: Call, name: str, words: tuple[str, ...], learned: bool) -> None:
    """NAME is xor, half-adder, full-adder, a truth table such as 01101001, or add. With bits as
    inputs, each neuron's sum is shown; without, the whole truth table. add takes two whole numbers.
    """
    if name.lower() == "add":
        if len(words) != 2:
            raise InputError("add takes two whole numbers, as in: perceptron circuit add 19 23")
        a, b = (read_addend(word.strip()) for word in words)
        call.emit(addition_report(add(a, b, learned), call.style))
        return
    network = named_circuit(name, learned)
    patterns: Iterable[Sequence[int]] = product((0, 1), repeat=len(network.inputs))
    if words:
        patterns = [read_bits(network, words)]
    call.emit(
        circuit_report(network, [(bits, fire(network, bits)) for bits in patterns], call.style)
    )
