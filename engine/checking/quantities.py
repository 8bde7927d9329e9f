"""The quantities of a run that a column's name may stand for."""

import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from engine.checking.fields import SheetField
from engine.learning.problem import Problem
from engine.learning.worksheet import split_cell

COUNTED = ("step", "epoch", "row", "taken", "corrections")
GIVEN = (*COUNTED, "x", "t", "constants")  # what takes no work
ERRORS = ("e", "e_h")
NOTATIONS = {"w0": ("b", "theta"), "b": ("b", "theta"), "theta": ("theta", "b")}  # the usual first


class Quantity(NamedTuple):
    """One of a record's `Facts`, times a sign, plus a shift."""

    name: str  # as --columns has it
    stage: str
    part: int = 0
    sign: int = 1
    shift: int = 0

    @property
    def source(self) -> tuple[str, int]:
        return self.stage, self.part


def with_changed(
    meanings: list[list[Quantity]], stages: Container[str], **changes: Any
) -> list[list[Quantity]]:
    return [[q._replace(**changes) if q.stage in stages else q for q in own] for own in meanings]


def _counters(name: str, *stages: str) -> list[Quantity]:
    return [Quantity(name, stage, shift=shift) for stage in stages for shift in (0, -1)]


class Quantities:
    """`are_new` says whether weights with no word on it are from after the update.

    An offset is in its heading's notation or the problem's; in the other, only if it `may_turn`.
    """

    def __init__(self, problem: Problem, are_new: bool, may_turn: bool = False) -> None:
        self._problem, self._are_new, self._may_turn = problem, are_new, may_turn
        self._cells = {
            cell: Quantity(cell, stage.name, part)
            for stage in problem.worksheet.stages.values()
            for part, cell in enumerate(stage.cells)
        }
        own, other = ("b", "theta") if problem.settings.uses_bias else ("theta", "b")
        for cell, quantity in list(self._cells.items()):
            if found := re.fullmatch(rf"(new |d)?{own}(.*)", cell):
                name = f"{found[1] or ''}{other}{found[2]}"
                self._cells[name] = quantity._replace(name=name, sign=-1)

    def of(self, field: SheetField, names: set[str | None], has_gaps: bool) -> list[Quantity]:
        """The usual meaning first. `names` are those of the whole sheet."""
        if field.name is None and field.vector:
            return [] if has_gaps else [v[field.vector[0]] for v in self.vectors(field.vector[1])]
        if field.name is None:
            return self._named("epoch", names) if has_gaps else list(self._everything())
        if field.vector is None:
            return self._named(field.name, names)
        (part, size), (stem, neuron) = field.vector, split_cell(field.name)
        wiring = self._problem.wiring
        width = dict(zip(wiring.names, wiring.fan_ins, strict=True)).get(neuron, wiring.inputs)
        numbers = {width: [part + 1], width + 1: [part, (part + 1) % size]}.get(size, [])
        cells = (field.name.replace(stem, f"{stem}{n}", 1) for n in numbers)
        return [each for cell in cells for each in self._named(cell, names)]

    def vectors(self, size: int) -> list[list[Quantity]]:
        """What a vector with no name may be: a stage, or one neuron's part of it."""
        found, other = [], "w" if self._are_new else "new"
        for stage in sorted(self._problem.worksheet.stages.values(), key=lambda s: s.name == other):
            cells = [self._cells[cell] for cell in stage.cells]
            parts = [(cells, self._constants()[:2] if stage.name == "x" else [])]
            if stage.name in ("w", "new", "dw"):
                for *w, offset in self._problem.wiring.split(cells):
                    parts.append(
                        (w, [q for q in self._cells.values() if q.source == offset.source])
                    )
            for own, ends in parts:
                found += [own, *([*own, end] for end in ends), *([end, *own] for end in ends)]
        return [vector for vector in found if len(vector) == size]

    def _named(self, name: str, names: set[str | None]) -> list[Quantity]:
        if found := re.fullmatch(r"(old |new |d|kept_)?(w\d+|b|theta)(_.+)?", name):
            when, stem, neuron = found.groups("")
            usual, *others = NOTATIONS.get(stem, [stem])
            others = [
                n for n in others if self._may_turn or n == self._problem.settings.notation.name
            ]
            weights = (self._weight(when, each + neuron) for each in (usual, *others))
            return [*filter(None, weights), *(self._constants() if name in NOTATIONS else ())]
        if flag := re.fullmatch(r"tr(\d+)", name):
            return [Quantity(name, "passed", int(flag[1]) - 1)]
        if name == "x0":
            return self._constants()[:2]
        own, y, t, net = map(self._cell, (name, "y", "t", "net"))
        if own and own[0].stage == "net":
            return [*own, own[0]._replace(stage="w.x")]
        is_error = self._problem.is_perceptron and self._problem.settings.update == "error"
        may_be_net = net if self._problem.settings.rule.least_squares else []
        return {
            "step": _counters("step", "step", "corrections", "taken"),
            "epoch": _counters("epoch", "epoch"),
            "row": _counters("row", "row", "taken"),
            "count": _counters("count", *COUNTED),
            "output": (y if "t" in names else t if "y" in names else y + t) + may_be_net,
            "activation": net + y if "net" not in names else y,
            "error": own + self._errors(),
            "t-y": self._cell("error") if is_error else self._errors()[:1],
            "mistakes": [Quantity("mistakes", "mistakes")],
            "rate": [self._constants()[2], self._constants()[0]],
        }.get(name, own)

    def _cell(self, name: str) -> list[Quantity]:
        """A network's only output need not be named."""
        name = name if name in self._cells else {"net": "net_o", "error": "e_o"}.get(name, name)
        return [self._cells[name]] if name in self._cells else []

    def _weight(self, prefix: str, name: str) -> Quantity | None:
        if prefix == "kept_":
            quantity = self._cells.get(name)
            return quantity and quantity._replace(name=f"kept_{name}", stage="kept")
        prefix = prefix or ("new " if self._are_new else "")
        return self._cells.get(prefix.replace("old ", "") + name)

    def _constants(self) -> list[Quantity]:
        ones = [Quantity("x0", "constants", sign=sign) for sign in (1, -1)]
        band = [Quantity("ignore", "constants", 2)] if self._problem.settings.band else []
        return [*ones, Quantity("rate", "constants", 1), *band]

    def _errors(self) -> list[Quantity]:
        if self._problem.wiring.outputs > 1:
            return [Quantity("mistakes", "mistakes")]
        return [
            Quantity("error", "t-y"),
            Quantity("error", "t-y", sign=-1),
            Quantity("error", "|t-y|"),
            Quantity("error", "|t-y|", 1),
            Quantity("error", "e*e"),
            Quantity("mistakes", "mistakes"),
            Quantity("error", "loss"),
        ]

    def _everything(self) -> Iterator[Quantity]:
        other = "w" if self._are_new else "new"
        yield from sorted(self._cells.values(), key=lambda each: each.stage == other)
        for name in ("step", "epoch", "row", "net"):
            yield from self._named(name, set())
        yield from self._errors()
        yield from (Quantity("ignore", "w*x", part) for part in range(self._problem.width))
        yield from self._constants()
