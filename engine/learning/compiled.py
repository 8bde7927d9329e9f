"""The loop compiled by numba, for runs that have proved long. Needs the extra `fast`.

Machine integers wrap in silence, so each call is allowed only as many updates as provably cannot
overflow its types. Where products outgrow 64 bits, floats hold the whole numbers and guess each
net, and the loop stops before any net that is too near a tie. Where no type has room, the caller
goes on with Python's integers.
"""

from collections.abc import Callable, MutableSequence
from functools import cache, lru_cache
from hashlib import sha256
from inspect import getmembers, isfunction
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import register_jitable

from engine.base import chance
from engine.base.numbers import WHOLE_FLOATS
from engine.data.dataset import Dataset
from engine.learning import activations, layers, loop, neuron, order, rules
from engine.learning.layers import LayerBooks, Layers, learn_layers
from engine.learning.loop import UNSURE, Books, Examples, learn
from engine.learning.neuron import Neuron
from engine.learning.order import Order
from engine.learning.problem import Problem
from engine.learning.state import NEVER, Learned, State, Until
from engine.learning.wiring import Wiring

SUM_LIMIT = 2**63 - 1
UNROLLED_WIDTH = 20  # up to here the width is compiled in; wider rows are summed as vectors
PADDED_WIDTH = 64  # up to here exact rows are padded to one of a few widths, which is compiled in
FEWEST_UPDATES = 500  # a type with less room than this would spend its time between calls
# A kernel has these fields of `Layers` and of `Neuron` compiled in, and is passed the others.
FUNCTIONS, KIND = Layers._fields.index("hidden"), Neuron._fields.index("rate")
LARGEST_ERROR = 2  # of any rule that runs in exact arithmetic

# _nrt turns off reference counting, which nothing here needs.
JIT_OPTIONS = {"error_model": "numpy", "_nrt": False}
SOURCES = (chance, activations, layers, loop, neuron, order, rules)
# An unsigned index needs no test for being negative, and that test stops the vectoriser.
UNSIGNED: dict[object, dict[str, Any]] = {
    neuron.net: {"i": numba.uint64},
    neuron.update: {"i": numba.uint64},
    learn: {"place": numba.uint32},
}
for _module in SOURCES:
    for _, _function in getmembers(_module, isfunction):
        if _function.__module__ == _module.__name__ and _function is not layers.layers_for:
            _inlined = _function not in (order.shuffle, order.draw)
            _locals = UNSIGNED.get(_function, {})
            register_jitable(forceinline=_inlined, locals=_locals, **JIT_OPTIONS)(_function)


class KernelShape(NamedTuple):
    """All that is compiled into a kernel."""

    update: str
    every_row: bool
    bipolar: bool
    x_type: str
    w_type: str
    width: int  # 0 if it is not unrolled
    is_plain: bool  # no batch and no trail
    heads: tuple[Any, ...]  # the functions of its `Layers`; none for one neuron


def _neuron_kernel(shape: KernelShape) -> Callable[..., Any]:
    rule, width, is_plain = rules.RULES[shape.update], shape.width, shape.is_plain
    factor, every_row, bipolar = rule.factor, shape.every_row, shape.bipolar

    def kernel(
        numbers: Any, table: Any, sides: Any, turns: Any, buffers: Any, clock: Any, until: Any
    ) -> Any:
        examples = Examples(table, sides, width or table.shape[1])  # a constant width unrolls sums
        w, pending, verdicts, trail = buffers
        books = Books(w, pending[:0], verdicts, trail[:0]) if is_plain else Books(*buffers)
        cell = Neuron(factor, every_row, bipolar, *numbers)
        return learn(cell, examples, Order(*turns), books, clock, until)

    return kernel


def _layer_kernel(shape: KernelShape) -> Callable[..., Any]:
    factor, every_row, bipolar = rules.RULES[shape.update].factor, shape.every_row, shape.bipolar
    answer, errors, squash, slope, hidden_squash, hidden_slope = shape.heads
    width = shape.width

    def kernel(
        numbers: Any,
        table: Any,
        sides: Any,
        turns: Any,
        buffers: Any,
        clock: Any,
        until: Any,
        sizes: Any,
        targets: Any,
    ) -> Any:
        examples = Examples(table, sides, width or table.shape[1])
        cell = Neuron(factor, every_row, bipolar, *numbers)
        stack = Layers(answer, errors, squash, slope, hidden_squash, hidden_slope, *sizes)
        books = LayerBooks(*buffers)
        return learn_layers(cell, stack, examples, targets, Order(*turns), books, clock, until)

    return kernel


@cache
def _kernel(shape: KernelShape) -> Callable[..., Any]:
    """Raises ImportError if numba cannot give it."""
    kernel = _layer_kernel(shape) if shape.heads else _neuron_kernel(shape)
    # numba notices changes only to this file, and may pair a new index with an old kernel's data
    # if a write fails. So each kernel gets files of its own.
    sources = b"".join(
        Path(str(path)).read_bytes() for path in (__file__, *(m.__file__ for m in SOURCES))
    )
    named = shape._replace(heads=tuple(each.__name__ for each in shape.heads))
    digest = sha256(sources + repr((named, numba.__version__)).encode()).hexdigest()
    kernel.__qualname__ = f"kernel_{digest[:20]}"
    for use_cache in (True, False):
        try:
            compiled = numba.njit(_signature(shape), cache=use_cache, nogil=True, **JIT_OPTIONS)(
                kernel
            )
        except Exception:  # a cache may be unwritable, full or damaged, and each fails its own way
            continue
        if compiled is not kernel:  # as it is under NUMBA_DISABLE_JIT
            return compiled  # type: ignore[no-any-return]
    raise ImportError("numba cannot compile here")


def _signature(shape: KernelShape) -> Any:
    types = numba.types
    count, flag = types.int64, types.boolean
    x, w = getattr(types, shape.x_type), getattr(types, shape.w_type)
    scalar = types.float64 if shape.w_type == "float64" else count
    books, sides, more = (w[::1], w[::1], types.uint8[::1], scalar[::1]), types.int8, ()
    if shape.heads:
        y = types.float64 if shape.heads[0] in (layers.squashed, layers.softmax) else count
        books = (w[:, ::1], w[:, ::1], *books[2:], x[::1], scalar[::1], y[::1], scalar[::1])  # type: ignore[assignment]
        sides, more = types.int32, (types.Tuple((*[count] * 4, flag, flag)), y[:, ::1])  # type: ignore[assignment]
    return (
        types.Tuple((*[scalar] * 5, count)),
        x[:, ::1],
        sides[::1],
        types.Tuple((types.uint32[::1], count[::1], count, count, flag)),
        types.Tuple(books),
        types.Tuple((*[count] * 5, types.float64)),
        types.UniTuple(count, 3),
        *more,
    )


@lru_cache(maxsize=4)
def _table(data: Dataset, in_floats: bool, x_type: str, columns: int) -> Any:
    table = np.zeros((len(data.rows), columns), x_type)
    values = chain.from_iterable(data.floats if in_floats else data.rows)
    table[:, : data.width] = np.fromiter(values, x_type).reshape(-1, data.width)
    return table


class _Way(NamedTuple):
    """One choice of machine types."""

    shape: KernelShape
    columns: int  # the width, padded with zeros so that vectors leave no tail
    w_limit: int  # the largest weight that overflows nothing
    numbers: tuple[Any, ...]  # the neuron's fields after `bipolar`


class CompiledLoop:
    """Raises OverflowError if the rows themselves do not fit machine numbers."""

    def __init__(self, problem: Problem, ahead: bool) -> None:
        self._problem, self._largest_step = problem, 1
        settings, width = problem.settings, problem.width
        is_plain = not settings.batch and settings.keep == "last"
        unrolled = width if width <= UNROLLED_WIDTH else 0
        rule = settings.update, problem.neuron.every_row, settings.bipolar
        heads = () if problem.is_perceptron else problem.layers[:FUNCTIONS]
        floats = KernelShape(*rule, "float64", "float64", unrolled, is_plain or bool(heads), heads)
        self._sides = problem.data.side_array.astype(np.int32 if heads else np.int8, copy=False)
        self._targets = np.array(problem.targets, float if settings.is_smooth else np.int64)
        if problem.in_floats:
            self._ways = [_Way(floats, width, 0, problem.scaled_neuron[KIND:])]
        else:
            self._ways = self._exact_ways(floats)
        usable = [way for way in self._ways if self._room(way, problem.start) >= FEWEST_UPDATES]
        for way in usable if ahead else usable[:1]:
            _kernel(way.shape)
            _table(problem.data, problem.in_floats, way.shape.x_type, way.columns)

    def _exact_ways(self, floats: KernelShape) -> list[_Way]:
        """The narrowest first."""
        cell, width = self._problem.scaled_neuron, self._problem.width
        largest_x = self._problem.data.largest
        largest = max(largest_x, cell.one)
        self._largest_step = cell.rate * LARGEST_ERROR * largest
        ways = []
        if cell.upper <= SUM_LIMIT:
            limit = (SUM_LIMIT - cell.upper) // (largest * (width + 1))
            shape, columns = floats._replace(x_type="int64", w_type="int64"), width
            if not floats.width:
                x_type = next((f"int{n}" for n in (16, 32) if largest_x < 2 ** (n - 1)), "int64")
                columns = width + -width % (4 if width <= PADDED_WIDTH else 32)
                shape = shape._replace(x_type=x_type, width=columns * (width <= PADDED_WIDTH))
                narrow = shape._replace(w_type="int32")
                ways.append(_Way(narrow, columns, min(limit, 2**31 - 1), cell[KIND:]))
            ways.append(_Way(shape, columns, limit, cell[KIND:]))
        if self._largest_step < WHOLE_FLOATS and self._problem.is_perceptron:
            # Each of the width + 1 products and sums is off by at most 2**-53 of the largest net.
            edge = float(cell.upper + 2 * (width + 2) ** 2 * largest) * (1 + 2**-50)
            one, bias_input = float(cell.one), float(cell.bias_input)
            numbers = (float(cell.rate), -edge, edge, one, bias_input, UNSURE)
            ways.append(_Way(floats, width, WHOLE_FLOATS, numbers))
        return ways

    def _room(self, way: _Way, state: State) -> int:
        """How many updates cannot overflow, were each as large as any can be."""
        if self._problem.in_floats:
            return NEVER
        used = max(map(abs, state.w)) + max(map(abs, state.pending), default=0)
        return int((way.w_limit - used) // self._largest_step)

    def has_room(self, state: State) -> bool:
        return any(self._room(way, state) >= FEWEST_UPDATES for way in self._ways)

    def learn(
        self, state: State, turns: Order, until: Until, verdicts: MutableSequence[int], updates: int
    ) -> Learned | None:
        """As `loop.learn`, though it may stop early. None if no type has room."""
        problem = self._problem
        rooms = ((way, self._room(way, state)) for way in self._ways)
        way, room = next((pair for pair in rooms if pair[1] >= FEWEST_UPDATES), (None, 0))
        if way is None:
            return None
        if problem.neuron.every_row:
            until = until._replace(step=min(until.step, state.step + room))
        else:
            until = until._replace(corrections=min(until.corrections, state.corrections + room))
        shape, (places, layout) = way.shape, _layout(problem.wiring, way.columns)
        w = np.zeros(layout, shape.w_type)
        pending = np.zeros_like(w if state.pending else w[:0])
        w.put(places, state.w)
        pending.put(places[: len(state.pending)], state.pending)
        scalar = "float64" if shape.w_type == "float64" else "int64"
        trail = np.empty(updates * (w.size + 1), scalar)
        books, sides, more = [w, pending, _shared(verdicts, np.uint8), trail], self._sides, []
        if shape.heads:
            outputs, targets = problem.wiring.outputs, self._targets
            books.append(np.zeros(problem.wiring.hidden, shape.x_type))
            books += [np.zeros(outputs, kind) for kind in (scalar, targets.dtype, scalar)]
            more = [problem.layers[FUNCTIONS:], targets]
        table = _table(problem.data, problem.in_floats, shape.x_type, way.columns)
        order = (
            _shared(turns.rows, np.uint32),
            _shared(turns.dealt, np.int64),
            *turns[2:],
        )
        clock, written = _kernel(shape)(
            way.numbers, table, sides, order, tuple(books), state.clock, tuple(until), *more
        )

        def numbers(values: Any) -> list[Any]:
            return list((values if problem.in_floats else values.astype(np.int64)).tolist())

        held = pending.take(places[: len(state.pending)])
        trail = trail[:written]
        if len(places) < w.size:
            trail = trail.reshape(-1, w.size + 1)[:, [0, *places + 1]].ravel()
        return state.moved_to(clock, numbers(w.take(places)), numbers(held)), numbers(trail)


@lru_cache(maxsize=4)
def _layout(wiring: Wiring, columns: int) -> tuple[Any, tuple[int, ...]]:
    """Where each weight stands in the kernel's array, and its shape: a padded row for a neuron."""
    length, places = max(columns, wiring.hidden) + 1, []
    for j, count in enumerate(wiring.fan_ins):
        bias = count if j >= wiring.hidden > 0 else columns
        places += [j * length + i for i in (*range(count), bias)]
    return np.array(places), (length,) if wiring.kind == "neuron" else (len(wiring.fan_ins), length)


def _shared(buffer: Any, kind: type) -> Any:
    return np.frombuffer(buffer, kind)
