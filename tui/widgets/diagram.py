"""Circuits as wiring diagrams and as rows of bits. A signal that is on is drawn heavy."""

from collections.abc import Sequence
from itertools import count, product

from rich.segment import Segment
from rich.style import Style

from engine.base.numbers import show
from engine.circuits import Addition, Circuit, Firing, Signals, Unit, fire
from tui.drawing import styled
from tui.drawing.styled import DOWN, JOINTS, LEFT, RIGHT, UP, Line

TAP = 5  # columns for each input of a two-layer network
SLOT, BOX = 3, 7  # a neuron's box: rows and columns
WIDEST_LAYER = 26

Slots = dict[str, int]  # where each signal runs, counted from the top


def signal_style(bit: int) -> Style:
    return styled.HIGH if bit else styled.DIM


class Board:
    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], tuple[str, Style]] = {}

    def text(self, x: int, y: int, text: str, style: Style = styled.PLAIN) -> None:
        self._cells.update({(x + i, y): (character, style) for i, character in enumerate(text)})

    def wire(
        self, start: tuple[int, int], channel: int, ends: Sequence[tuple[int, int]], bit: int
    ) -> None:
        """From `start` to a vertical channel, and from there to each end."""
        ways: dict[tuple[int, int], int] = {}

        def join(a: tuple[int, int], b: tuple[int, int], onward: int, back: int) -> None:
            ways[a], ways[b] = ways.get(a, 0) | onward, ways.get(b, 0) | back

        for left, right, y in [(start[0], channel, start[1]), *((channel, x, y) for x, y in ends)]:
            for x in range(left, right):
                join((x, y), (x + 1, y), RIGHT, LEFT)
        rows = [start[1], *(y for _, y in ends)]
        for y in range(min(rows), max(rows)):
            join((channel, y), (channel, y + 1), DOWN, UP)
        for place, way in ways.items():
            glyph = JOINTS[way]
            # Where two wires cross, the vertical one passes over, so a crossing is never a joint.
            if glyph != "─" or place not in self._cells:
                self._cells[place] = ("━" if glyph == "─" and bit else glyph, signal_style(bit))

    def lines(self) -> list[Line]:
        width, height = (1 + max(place[axis] for place in self._cells) for axis in (0, 1))
        rows = ((self._cells.get((x, y), " ") for x in range(width)) for y in range(height))
        return [[*Segment.simplify(styled.line(*row))] for row in rows]


def draw_wiring(circuit: Circuit, signals: Signals, picked: int, width: int) -> list[Line]:
    """Left to right, a column of boxes for each depth. Neurons have two inputs each."""
    layers, board = _layers(circuit), Board()
    x = max(map(len, circuit.inputs)) + 2
    stride = min(WIDEST_LAYER, (width - x - 10) // len(layers))
    slots = {name: slot for slot, name in enumerate(circuit.inputs)}
    for name, slot in slots.items():
        board.text(0, _middle(slot), f"{name:>{x - 1}}", styled.BOLD)
        _draw_bit(board, x, slot, signals.values[name])
    for depth, layer in enumerate(layers):
        needed = {name for later in layers[depth + 1 :] for unit in later for name in unit.inputs}
        needed.update(circuit.outputs)
        passing = {name: slot for name, slot in slots.items() if name in needed}
        free = (slot for slot in count() if slot not in passing.values())
        placed = {unit.name: next(free) for unit in layer}
        for order, (name, slot) in enumerate(slots.items()):
            ends = [(x + stride, _middle(slot))] if name in passing else []
            ends += [(x + stride - BOX, row) for row in _ports(name, layer, slots, placed)]
            channel = min(x + stride - BOX - 1, x + 2 + 2 * order)
            board.wire((x + 1, _middle(slot)), channel, ends, signals.values[name])
        x += stride
        for unit in layer:
            _draw_box(board, x - BOX, placed[unit.name], unit.gate, unit is circuit.neurons[picked])
            _draw_bit(board, x, placed[unit.name], signals.values[unit.name])
        slots = dict(sorted({**passing, **placed}.items(), key=lambda item: item[1]))
    for name in circuit.outputs:
        _draw_bit(board, x, slots[name], signals.values[name])
        board.text(x + 2, _middle(slots[name]), name, styled.BOLD)
    return board.lines()


def _layers(circuit: Circuit) -> list[list[Unit]]:
    depths = dict.fromkeys(circuit.inputs, 0)
    for unit in circuit.neurons:
        depths[unit.name] = 1 + max(depths[name] for name in unit.inputs)
    wanted = range(1, max(depths.values()) + 1)
    return [[unit for unit in circuit.neurons if depths[unit.name] == depth] for depth in wanted]


def _middle(slot: int) -> int:
    return SLOT * slot + 1


def _ports(signal: str, layer: list[Unit], slots: Slots, placed: Slots) -> list[int]:
    """The rows at which a signal enters boxes. They are outer rows, so wires never overlap."""
    fed = (unit for unit in layer if signal in unit.inputs)
    ports = ((unit, sorted(unit.inputs, key=slots.__getitem__).index(signal)) for unit in fed)
    return [SLOT * placed[unit.name] + 2 * port for unit, port in ports]


def _draw_bit(board: Board, x: int, slot: int, bit: int) -> None:
    board.text(x, _middle(slot), str(bit), signal_style(bit) + styled.BOLD)


def _draw_box(board: Board, left: int, slot: int, gate: str, picked: bool) -> None:
    style = styled.BOLD if picked else styled.PLAIN
    for row, edge in enumerate(("╔═════╗", "║     ╟", "╚═════╝"), SLOT * slot):
        board.text(left, row, edge, style)
    name, look = (f">{gate:4}", styled.CURSOR) if picked else (f" {gate:4}", style)
    board.text(left + 1, _middle(slot), name, look)


def draw_two_layers(circuit: Circuit, signals: Signals, picked: int, room: int) -> list[Line]:
    """A row for each hidden neuron, with its weight under each input; an OR joins them."""
    *hidden, output = signals.firings
    firing = next((index for index, each in enumerate(hidden) if each.y), 0)
    focus = picked if picked < len(hidden) else firing
    shown = styled.window(range(len(hidden)), focus, max(1, room - 3))
    rows = [_hidden_row(hidden[index], index == picked) for index in shown]
    collector = _box(output, "OR", picked == len(hidden))
    outlet = styled.line(("─", styled.DIM), collector, (" out", styled.BOLD))
    names = "".join(f"{name:>{TAP - 1}} " for name in circuit.inputs)
    bits = [(f"{bit:{TAP - 1}} ", signal_style(bit) + styled.BOLD) for bit in hidden[0].x]
    unseen = len(hidden) - len(shown)
    return [
        styled.line((names, styled.BOLD), ("  bias", styled.DIM)),
        styled.line(*bits),
        *styled.gather(rows, outlet),
        styled.line((f"{unseen} more hidden neurons: Up/Down" if unseen else "", styled.DIM)),
    ]


def _wire(bit: int) -> Line:
    return styled.line(("━" if bit else "─", signal_style(bit)))


def _hidden_row(firing: Firing, picked: bool) -> Line:
    (*w, bias), row = firing.neuron.weights, styled.line()
    for weight, bit in zip(w, firing.x, strict=True):
        signed = f"+{show(weight)}" if weight > 0 else show(weight)
        row += styled.line(_wire(bit), (f"{signed:^{TAP - 1}}", signal_style(bit)))
    box = _box(firing, firing.neuron.name, picked)
    return styled.line(row, (f"─ {show(bias):>4} ─", styled.DIM), box, _wire(firing.y))


def _box(firing: Firing, name: str, picked: bool) -> Line:
    bit = (str(firing.y), signal_style(firing.y) + styled.BOLD)
    return styled.line("[", styled.choice(f"{name} ", picked), "]", _wire(firing.y), bit)


def _row(name: str, bits: Sequence[int | None], picked: int, bold: bool = True) -> Line:
    row = styled.line((f" {name:>6} ", styled.BOLD if bold else styled.PLAIN))
    for index, bit in enumerate(bits):
        if bit is None:
            row += styled.line("   ")
        elif index == picked:
            row += styled.line((f"[{bit}]", styled.CURSOR))
        else:
            row += styled.line((f" {bit} ", signal_style(bit)))
    return row


def draw_truth_table(circuit: Circuit, bits: Sequence[int], width: int) -> list[Line]:
    """On its side, with a column for each pattern. Every output is worked out by the neurons."""
    patterns = list(product((0, 1), repeat=len(bits)))
    shown = styled.window(patterns, patterns.index(tuple(bits)), max(1, (width - 9) // 3))
    rows = zip(*((*pattern, *fire(circuit, pattern).outputs) for pattern in shown), strict=True)
    lines = [styled.heading("truth table", width, "Left/Right: next pattern")]
    for name, row in zip((*circuit.inputs, *circuit.outputs), rows, strict=True):
        lines.append(_row(name, row, shown.index(tuple(bits)), bold=name in circuit.outputs))
    return lines


def draw_addition(addition: Addition, bit: int, width: int) -> list[Line]:
    a, b, total, signals = addition
    count = len(signals.outputs) - 1
    aside = f"{count} full adders in a row, {len(signals.firings)} neurons"
    lines = [styled.heading(f"{a} + {b} = {total}", width, aside)]
    numbers = {"a": f"  {a:6}", "b": f"+ {b:6}", "sum": f"= {total:6}"}
    for name, bits in addition.columns().items():
        highest_first = [*bits, None][count::-1]
        number = styled.line((f"   {numbers.get(name, '')}", styled.BOLD))
        lines.append(_row(name, highest_first, count - bit) + number)
    return lines
