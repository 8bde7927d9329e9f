"""A step as a worksheet: stages in order, each worked out from those before it.

The trace, the arithmetic in words, practice, handouts, `check` and `mark` all come from a list of
stages. Values are as the user writes them: classes by their codes, the offset in its notation.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Context, Decimal, localcontext
from functools import lru_cache
from typing import NamedTuple

from engine.base.numbers import Number, Printable, show
from engine.learning.neuron import Scalar

EXACT = Context(prec=4000)  # enough that no sum or product of decimals is rounded
UNDECIDED_MARK = "?"
ALL = 10**9
NEURON = r"[hco]\d+|o"  # its name, which ends those of its cells where there are several

Numbers = tuple[Scalar, ...]  # an undecided y is None, where it has no code
Values = dict[str, Numbers]  # by stage
Take = Callable[[str, Numbers], Numbers]  # is shown a stage's values, and gives those to go on with
Spell = Callable[[Printable], str]


class Stage(NamedTuple):
    """Every worksheet has x, t, w (the weights), y, dw (their change) and new (the new weights)."""

    name: str
    cells: Sequence[str]  # a name for each of its numbers
    work: Callable[[Values], Numbers] | None = None  # None for what is given
    formula: Callable[["Wording", int], str] = lambda words, part: ""
    holds_classes: bool = False  # then its formula is a reason, not a sum
    is_asked: bool = False  # in practice and on handouts


class Worksheet:
    """`number` makes the kind of number that it computes in; `shown` drops a float's noise."""

    def __init__(
        self,
        stages: Sequence[Stage],
        number: Callable[[Printable], Scalar],
        shown: Callable[[Number], Printable],
        is_mistake: Callable[[Values], bool],
    ) -> None:
        self.stages = {stage.name: stage for stage in stages}
        self.asked = [stage for stage in stages if stage.is_asked]
        self.number, self._shown, self.is_mistake = number, shown, is_mistake
        self._in_order = [(stage.name, stage.work) for stage in stages]

    def work(self, given: Values, take: Take | None = None) -> Values:
        values = dict(given)
        with localcontext(EXACT):
            for name, work in self._in_order:
                own = work(values) if work else values[name]
                values[name] = take(name, own) if take else own
        return values

    def due(self, name: str, values: Values) -> Numbers:
        """What a stage should hold, given these earlier ones."""
        with localcontext(EXACT):
            work = self.stages[name].work
            return work(values) if work else values[name]

    def replacing(self, name: str, work: Callable[[Values], Numbers]) -> "Worksheet":
        stages = self.stages | {name: self.stages[name]._replace(work=work)}
        return Worksheet([*stages.values()], self.number, self._shown, self.is_mistake)

    def shown(self, name: str, value: Printable | None) -> Printable | None:
        if type(value) is not float:
            return value
        return Decimal(repr(value)) if name == "x" else self._shown(value)


def split_cell(cell: str) -> tuple[str, str]:
    """Such as `w1` and `h2`. The neuron is empty if the cell names none."""
    stem, _, neuron = cell.rpartition("_")
    return (stem or cell, neuron) if re.fullmatch(NEURON, neuron) else (cell, "")


def as_decimal(value: Printable) -> Scalar:
    """For exact worksheets. Decimals are many times as quick as fractions."""
    return value if isinstance(value, int | Decimal) else Decimal(show(value))


class Wording:
    """A worked step as text. An equation ends in what its formula gives, so none can be false."""

    def __init__(
        self, sheet: Worksheet, values: Values, spell: Spell = show, most: int = ALL
    ) -> None:
        self.sheet, self.values, self.spell = sheet, values, spell
        self.most = most  # the terms of a sum to write out
        self._dues: Values = {}
        self._text = lru_cache(maxsize=None, typed=True)(self._write)  # most numbers recur

    def _write(self, name: str, value: Scalar) -> str:
        shown = self.sheet.shown(name, value)
        return UNDECIDED_MARK if shown is None else self.spell(shown)

    def _due(self, name: str) -> Numbers:
        if name not in self._dues:
            self._dues[name] = self.sheet.due(name, self.values)
        return self._dues[name]

    def value(self, name: str, part: int = 0) -> str:
        return self._text(name, self.values[name][part])

    def term(self, name: str, part: int = 0) -> str:
        return operand(self.value(name, part))

    def result(self, name: str, part: int = 0) -> str:
        return self._text(name, self._due(name)[part])

    def follows(self, name: str) -> bool:
        """Whether a stage holds what its formula gives, so that the formula may stand for it."""
        return self._due(name) == self.values[name]

    def formula(self, name: str, part: int = 0) -> str:
        return self.sheet.stages[name].formula(self, part)

    def equation(self, name: str, part: int = 0) -> str:
        stage, formula = self.sheet.stages[name], self.formula(name, part)
        cell, result = stage.cells[part].removeprefix("new "), self.result(name, part)
        if stage.holds_classes:
            outcome = "is undecided" if result == UNDECIDED_MARK else f"= {result}"
            return f"{formula}, so {cell} {outcome}"
        if formula in ("", result):
            return f"{cell} {'stays' if name == 'new' else '='} {result}"
        return f"{cell} = {formula} = {result}"


def operand(text: str) -> str:
    return f"({text})" if text.startswith("-") else text
