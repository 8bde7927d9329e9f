"""The printing commands. None imports Textual, and none imports NumPy for a gate."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING

from engine.columns import cell_text
from engine.dataset import numbered_inputs
from engine.errors import InputError
from engine.formats.results import aligned, json_text
from engine.gates import is_gate
from engine.numbers import show
from engine.run import Run
from engine.settings import read_settings
from engine.sources import load
from engine.state import Until
from engine.words import counted
from tui.output import emit, notice, scan, watching

if TYPE_CHECKING:
    from engine.circuit import Signals
    from engine.ending import Ending


def open_run(word: str, typed: Mapping[str, str], other_words: Iterable[str] = ()) -> Run:
    settings = read_settings(typed)  # first, so that a typo is not kept waiting by a large file
    run = Run(load(word, typed, other_words), settings)
    for note in run.data.notes:
        notice(note)
    return run


def trace(
    run: Run,
    style: str,
    path: str | None,
    steps: str = ":",
    corrections: bool = False,
    after: bool = False,
) -> None:
    from engine.formats.traces import Trace, read_steps, trace_lines

    with watching(run):
        emit(trace_lines(Trace(run, *read_steps(steps), corrections, after, scan), style), path)


def train(run: Run, style: str, path: str | None) -> None:
    from engine.ending import conclude, ending_fields, refuse_overflow

    def lines() -> Iterator[str]:  # lazily, so that a bad path is refused before a long run
        scan(run, Until())
        refuse_overflow(run)
        ending = conclude(run)
        yield from [json_text(ending_fields(ending))] if style == "json" else _ending_lines(ending)

    with watching(run):
        emit(lines(), path)


def _ending_lines(ending: "Ending") -> Iterator[str]:
    from engine.ending import conflict_listing, outcome_sentence
    from engine.explain import equation, rule_formula

    run, (w, bias) = ending.run, ending.weights
    remedy = {
        "more epochs": f"Carry on with --epochs {10 * run.frontier.epoch}.",
        "offset": "Let the offset learn, with --no-fixed.",
        "step size": "Try another --rate.",
    }
    yield outcome_sentence(run)
    yield f"{ending.reason()} {remedy.get(ending.cause, '')}".rstrip()
    if proof := ending.proof():
        yield proof
        yield from (f"  {line}" for line in conflict_listing(ending))
    yield ""
    yield f"rule       {rule_formula(run.settings)}"
    yield f"weights    {', '.join(map(show, w))}"
    yield f"{run.settings.offset_option:9}  {show(bias * run.settings.offset_sign)}"
    yield f"line       {equation(ending.weights, most=8)}"
    yield f"wrong      {ending.wrong:,} of {counted(len(run.data.rows), 'row')}"


def evaluate(run: Run, style: str, path: str | None) -> None:
    from engine import evaluation

    machine = run.machine
    rows = evaluation.evaluate(machine)
    names = [*numbered_inputs(machine.width), "t", "net", "y"]

    def cells(row: evaluation.Evaluated) -> list[str]:
        return [*map(cell_text, (*row.x, row.t, row.net, row.y))]

    def lines() -> Iterator[str]:
        wrong = machine.wrong(machine.start)
        if style == "json":
            yield f'{{"rows": [{", ".join(json_text(row._asdict()) for row in rows)}], "wrong": {wrong}}}'
        elif style == "csv":
            yield ",".join(names)
            yield from (",".join(cells(row)) for row in rows)
        else:
            yield from aligned(
                [*names, ""], ([*cells(row), "wrong" * (not row.right)] for row in rows)
            )
            gate = evaluation.computed_gate(machine)
            summary = f"{wrong:,} of {counted(len(machine.rows), 'row')} wrong."
            yield f"{summary} These weights compute {gate}." if gate else summary

    emit(lines(), path)


def circuit(name: str, words: Sequence[str], learned: bool, style: str, path: str | None) -> None:
    from engine import circuit as circuits

    if stray := [word for word in (name, *words) if word.startswith("--")]:
        raise InputError(f"No such option: {stray[0]}. See 'perceptron circuit --help'.")
    if name.lower() == "add":
        if len(words) != 2:
            raise InputError("add takes two whole numbers, as in: perceptron circuit add 19 23")
        a, b = map(circuits.read_addend, words)
        total, signals = circuits.add(a, b, learned)
        fields = {**_signal_fields([a, b], signals), "sum": total}
        emit([json_text(fields)] if style == "json" else _sum_lines(a, b, total, signals), path)
        return
    network = circuits.named_circuit(name, learned)
    patterns = (
        [circuits.read_bits(network, words)]
        if words
        else [*map(list, product((0, 1), repeat=len(network.inputs)))]
    )
    results = [(bits, circuits.fire(network, bits)) for bits in patterns]
    if style == "json":
        rows = [_signal_fields(*result) for result in results]
        emit([json_text(rows[0] if words else {"rows": rows})], path)
        return
    cells = ([*map(str, (*bits, *signals.outputs))] for bits, signals in results)
    table = aligned([*network.inputs, *network.outputs], cells)
    emit([*_neuron_lines(results[0][1]), "", *table] if words else table, path)


def _signal_fields(inputs: list[int], signals: "Signals") -> dict[str, object]:
    neurons = [
        {
            "name": neuron.name,
            "weights": neuron.weights.w,
            "bias": neuron.weights.bias,
            "net": net,
            "y": y,
        }
        for neuron, _, net, y in signals.firings
    ]
    return {"inputs": inputs, "outputs": signals.outputs, "neurons": neurons}


def _neuron_lines(signals: "Signals") -> Iterator[str]:
    calls = [f"{each.neuron.call} " for each in signals.firings]
    width = max(map(len, calls))
    for call, firing in zip(calls, signals.firings, strict=True):
        yield f"{call:{width}} {firing.arithmetic()}"


def _sum_lines(a: int, b: int, total: int, signals: "Signals") -> Iterator[str]:
    width = len(signals.outputs)
    carries = "".join(str(signals.values[f"carry.{bit}"]) for bit in reversed(range(width - 1)))
    yield f"carry  {carries}0"
    yield f"a      {a:0{width}b}"
    yield f"b      {b:0{width}b}"
    yield f"sum    {total:0{width}b}"
    yield f"{a} + {b} = {total}, through {len(signals.firings):,} neurons"


def check(
    sheet_path: str,
    word: str,
    typed: Mapping[str, str],
    columns: Sequence[str],
    style: str,
    path: str | None,
) -> bool:
    from engine.check import report as reports
    from engine.check.sheet import read_sheet
    from engine.formats.grid import read_grid
    from engine.sources import DECIMAL

    if sheet_path == word == "-":
        raise InputError(
            "Only one of SHEET and DATA can be standard input; give the other as a file."
        )
    # --sheet belongs to SHEET, unless only DATA is a workbook.
    for_data = not is_gate(word) and not sheet_path.lower().endswith(".xlsx")
    run = open_run(word, typed if for_data else {**typed, "sheet": ""})
    grid = read_grid(sheet_path, typed.get("encoding"), None if for_data else typed.get("sheet"))
    mark = DECIMAL.parse(typed.get("decimal", ""))
    sheet = read_sheet(grid, run.data, columns, mark if isinstance(mark, str) else None)
    report = reports.check(sheet, run, may_use_bias="threshold" not in typed)
    json = style == "json"
    emit([json_text(reports.report_fields(report))] if json else reports.report_lines(report), path)
    return report.difference is None
