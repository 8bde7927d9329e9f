"""From the inputs as given to the inputs that the neuron sees: products, then scaling.

Both are worked out on the training rows, and then applied unchanged to test rows and new rows.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, groupby
from math import prod
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.jobs import stop_if_cancelled
from engine.base.numbers import Exact, Number, plain, square_root
from engine.base.words import counted, quoted
from engine.data.dataset import Dataset

MAX_DEGREE = 10
MAX_FEATURES, MAX_FEATURE_VALUES = 50_000, 20_000_000
STANDARD_PLACES, PLACES_FOR_FLOATS = 4, 18

Product = tuple[int, ...]  # the inputs to multiply, counted from 0


def read_products(text: str, inputs: Sequence[str]) -> tuple[Product, ...]:
    """`x1*x2,x1^2`, in numbers or in the data's own names, or `quadratic`."""
    products: list[Product] = []
    for term in plain(text).replace("²", "^2").replace("**", "^").split(","):
        if term.strip().lower() == "quadratic":
            _refuse_too_many(len(inputs) * (len(inputs) + 3) // 2, MAX_FEATURES, "inputs")
            products += combinations_with_replacement(range(len(inputs)), 2)
        else:
            products.append(_read_product(term, inputs))
    return tuple(dict.fromkeys(products))


def _read_product(term: str, inputs: Sequence[str]) -> Product:
    known = {name.casefold(): index for index, name in enumerate(inputs)}
    known |= {f"x{index + 1}": index for index in range(len(inputs))}
    factors: list[int] = []
    for factor in term.split("*"):
        name, _, power = (part.strip().casefold() for part in factor.partition("^"))
        if name not in known or not re.fullmatch("[0-9]{0,2}", power):
            raise InputError(
                f"--features: {quoted(term.strip())} is not a product of the data's "
                f"{counted(len(inputs), 'input')}; write such as x1*x2, x1^2 or quadratic."
            )
        factors += [known[name]] * int(power or 1)
    if not 2 <= len(factors) <= MAX_DEGREE:
        raise InputError(
            f"--features: {quoted(term.strip())} must multiply 2 to {MAX_DEGREE} inputs, as x1*x2 "
            "does."
        )
    return tuple(sorted(factors))


def _refuse_too_many(count: int, limit: int, noun: str) -> None:
    if count > limit:
        problem = f"--features: that gives {count:,} {noun}, over the limit of {limit:,}."
        raise InputError(f"{problem} Name a few products, such as x1*x2.", "features")


def product_name(product: Product, inputs: Sequence[str]) -> str:
    powers = ((inputs[index], len(list(same))) for index, same in groupby(product))
    return "*".join(name if power == 1 else f"{name}^{power}" for name, power in powers)


def _with_products(data: Dataset, products: Sequence[Product]) -> Dataset:
    terms = [*((index,) for index in range(data.width)), *products]
    _refuse_too_many(len(terms) * len(data.rows), MAX_FEATURE_VALUES, "numbers")
    degree = max(map(len, terms))
    given, columns = list(zip(*data.rows, strict=True)), []
    for term in terms:
        stop_if_cancelled()
        padding = 10 ** (data.places * (degree - len(term)))
        factors = zip(*(given[index] for index in term), strict=True)
        columns.append([prod(values, start=padding) for values in factors])
    names = tuple(product_name(term, data.inputs) for term in terms)
    rows = list(zip(*columns, strict=True))
    return replace(data, inputs=names, rows=rows, places=data.places * degree)


class Scale(NamedTuple):
    mean: Fraction
    deviation: Fraction  # 1 for an input that never changes, which so becomes 0


def _scales_of(data: Dataset) -> tuple[Scale, ...]:
    count, scales = len(data.rows), []
    unit = count * 10**data.places
    for column in zip(*data.rows, strict=True):
        total = sum(column)
        variance = Fraction(count * sum([x * x for x in column]) - total * total, unit * unit)
        scales.append(Scale(Fraction(total, unit), square_root(variance) or Fraction(1)))
    return tuple(scales)


def _standardized(data: Dataset, scales: Sequence[Scale], places: int) -> Dataset:
    columns = []
    for column, (mean, deviation) in zip(zip(*data.rows, strict=True), scales, strict=True):
        stop_if_cancelled()
        # Each value is (a*x - b) / c, rounded half away from zero, in whole numbers.
        factor, shift = 10**places / deviation / 10**data.places, mean * 10**places / deviation
        c = factor.denominator * shift.denominator
        a, b = int(2 * c * factor), int(2 * c * shift)
        doubled = (a * x - b for x in column)
        columns.append([(n + c) // (2 * c) if n >= 0 else -((c - n) // (2 * c)) for n in doubled])
    return replace(data, rows=list(zip(*columns, strict=True)), places=places)


def _places_to_keep_apart(data: Dataset, scales: Sequence[Scale], places: int) -> int:
    """The fewest decimals, from `places` up, at which rows that differ still do."""
    widest = max(deviation for _, deviation in scales) * 10**data.places
    while 10**places < widest:  # beyond that, even the smallest difference shows
        if len(set(_standardized(data, scales, places).rows)) == len(set(data.rows)):
            break
        places += 1
    return places


class Encoding(NamedTuple):
    bipolar: bool = False  # a gate's 0 becomes -1
    products: tuple[Product, ...] = ()
    scales: tuple[Scale, ...] = ()
    places: int = STANDARD_PLACES

    def recode(self, data: Dataset) -> Dataset:
        if not self.bipolar:
            return data
        minus_one = -(10**data.places)
        return replace(data, rows=[tuple(x or minus_one for x in row) for row in data.rows])

    def apply(self, data: Dataset) -> Dataset:
        data = self.recode(data)
        if self.products:
            data = _with_products(data, self.products)
        return _standardized(data, self.scales, self.places) if self.scales else data

    def standardizing(self, data: Dataset, for_floats: bool) -> "Encoding":
        data = self.apply(data)
        scales = _scales_of(data)
        fewest = PLACES_FOR_FLOATS if for_floats else STANDARD_PLACES
        return self._replace(scales=scales, places=_places_to_keep_apart(data, scales, fewest))

    def in_original_units(self, weights: Sequence[Number]) -> tuple[Exact, ...]:
        """The same boundary, as weights for inputs that were not standardized."""
        *w, bias = (Fraction(weight) for weight in weights)
        for index, (mean, deviation) in enumerate(self.scales):
            w[index] /= deviation
            bias -= w[index] * mean
        return (*w, bias)
