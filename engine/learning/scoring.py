"""Which rows some weights get wrong. Floats guess for all rows at once; the neuron settles ties."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from engine.base.arrays import Floats, Mask, np
from engine.base.errors import InputError
from engine.base.jobs import stop_if_cancelled
from engine.data.dataset import UNKNOWN, Dataset
from engine.learning.forward import answer_points, answer_rows, wrong_under_each
from engine.learning.neuron import UNDECIDED, Prediction, Scalar
from engine.learning.problem import Problem
from engine.learning.state import Kept, Scaled, Weights

DOUBT = 1e-11  # of the largest possible net: more than 50,000 products can be off by
SMALLEST_DOUBT = 1e-290  # below this, floats lose digits
FEW_NUMBERS, WORTH_IMPORTING_NUMPY = 24, 20_000
HARD_SHARE = 2  # rows to try first, for each that the pocket gets wrong
NETS_AT_ONCE = 2**16  # few enough to stay in the processor's cache


def wrong_rows(problem: Problem, weights: Weights, data: Dataset | None = None) -> bytes:
    """A byte for each row, 1 if it is wrong. `data` may be test rows; by default, the problem's."""
    data = data or problem.data
    if not problem.is_perceptron:
        return bytes(answer_rows(problem, weights, data).wrong)
    if _is_small(data):
        return bytes(_are_wrong(problem, weights, data, range(len(data.rows))))
    return _guess(problem, data, _floats(weights)[None, :], [lambda: weights]).tobytes()


def count_wrong(problem: Problem, weights: Weights, data: Dataset | None = None) -> int:
    return wrong_rows(problem, weights, data).count(1)


def rivals_of(pocket: Kept, problem: Problem, trail: Sequence[Scalar]) -> dict[int, int]:
    """`count_wrong` for each set of weights in the loop's trail that may beat the pocket."""
    data, size = problem.data, len(problem.start.w) + 1
    places = [*range(len(trail) // size)]

    def weights(index: int) -> Weights:
        return problem.weights(Scaled(tuple(trail[index * size + 1 : (index + 1) * size])))

    if problem.is_perceptron and _is_small(data, len(places)):
        return {index: count_wrong(problem, weights(index)) for index in places}
    scaled = _floats(trail, problem.weight_unit if problem.is_perceptron else 1)
    stack = scaled.reshape(-1, size)[:, 1:]

    def wrong(rows: Dataset, part: list[int]) -> Mask:
        if problem.is_perceptron:
            return _guess(problem, rows, stack[part], [partial(weights, n) for n in part])
        if (together := wrong_under_each(problem, stack[part], rows)) is not None:
            return together
        return np.array([answer_rows(problem, weights(n), rows).wrong for n in part])

    def counted(rows: Dataset, places: list[int]) -> dict[int, int]:
        counts: list[int] = []
        at_once = max(1, NETS_AT_ONCE // (len(rows.rows) * problem.wiring.outputs))
        for first in range(0, len(places), at_once):
            # Eight at a time is several times as quick as summing them.
            packed = np.packbits(wrong(rows, places[first : first + at_once]), axis=1)
            counts += np.bitwise_count(packed).sum(axis=1).tolist()
        return dict(zip(places, counts, strict=True))

    has_classes = problem.is_perceptron or problem.wiring.codes
    if has_classes and pocket.step and HARD_SHARE * pocket.wrong < len(data.rows) / 2:
        counts = counted(_hardest_rows(problem, pocket), places)
        places = [index for index in places if counts[index] < pocket.wrong]
    return counted(data, places)


@lru_cache(maxsize=2)
def _hardest_rows(problem: Problem, pocket: Kept) -> Dataset:
    """Those that the pocket gets wrong or only just right. Few weights beat it even on these."""
    data, w = problem.data, _floats(pocket.w, problem.weight_unit)
    if problem.is_perceptron:
        margins = w @ _signed_columns(data)[0]
    else:
        nets = answer_points(problem, Weights(tuple(w)), data.array.T).nets
        is_own = data.side_array == np.array(data.class_sides)[:, None]
        with np.errstate(all="ignore"):
            margins = nets.T[is_own.T] - np.where(is_own, -np.inf, nets).max(axis=0)
    return data.only(margins.argsort()[: HARD_SHARE * pocket.wrong + 1].tolist())


_numbers_scored = 0  # in plain Python, by this process


def _is_small(data: Dataset, times: int = 1) -> bool:
    """Whether to do without NumPy, which takes as long to import as many rows take to score."""
    global _numbers_scored
    size = len(data.rows) * data.width * times
    _numbers_scored += size
    is_loaded = "numpy" in sys.modules
    return size <= FEW_NUMBERS or not (is_loaded or _numbers_scored > WORTH_IMPORTING_NUMPY)


def _are_wrong(
    problem: Problem, weights: Weights, data: Dataset, rows: Iterable[int]
) -> list[bool]:
    predict = problem.predictor(weights, data)
    return [data.sides[row] not in (UNKNOWN, _side(predict, row)) for row in rows]


def _side(predict: Callable[[int], Prediction], row: int) -> int:
    try:
        return predict(row).y
    except InputError:  # a net that overflows decides nothing
        return UNDECIDED


def _floats(values: Sequence[Scalar], unit: int = 1) -> Floats:
    """NaN throughout if floats cannot hold them, which leaves every row in doubt."""
    try:
        return np.array(values, np.float64) / float(unit)
    except OverflowError:
        return np.full(len(values), np.nan)


@lru_cache(maxsize=4)
def _signed_columns(data: Dataset) -> tuple[Floats, Floats]:
    """The inputs and the constant 1, times each row's side; and each column's largest size."""
    columns = np.ones((data.width + 1, len(data.rows)))
    columns[:-1] = data.array.T
    sizes = np.maximum(columns.max(axis=1), -columns.min(axis=1))
    columns *= data.side_array
    return columns, sizes


def _guess(
    problem: Problem, data: Dataset, guesses: Floats, weights: Sequence[Callable[[], Weights]]
) -> Mask:
    """Which rows are wrong, for each of some weights that are given as floats and exactly."""
    stop_if_cancelled()
    (columns, sizes), neuron, settings = _signed_columns(data), problem.neuron, problem.settings
    turn = float(settings.turning_point)
    band = _floats([neuron.upper])[0] - turn if neuron.upper else 0.0
    with np.errstate(all="ignore"):
        margins = guesses @ columns  # how far each net is on its own side
        if turn or band:
            margins -= turn * data.side_array + band
        doubt = DOUBT * (np.abs(guesses) @ sizes + turn + band).max() + SMALLEST_DOUBT
        wrong: Mask = margins < -doubt
        right = margins > doubt
    is_settled = np.count_nonzero(wrong) + np.count_nonzero(right) == wrong.size
    for index in () if is_settled else np.flatnonzero(~(wrong | right).all(axis=1)).tolist():
        exact = weights[index]()
        if not any(exact[:-1]):  # then every row has the same net
            wrong[index] = data.side_array != _side(problem.predictor(exact, data), 0)
            continue
        rows = np.flatnonzero(~(wrong[index] | right[index]))
        wrong[index, rows] = _are_wrong(problem, exact, data, rows.tolist())
    return wrong & (data.side_array != UNKNOWN) if data is not problem.data else wrong
