"""From data as it was opened to the rows that the neuron learns from and is tested on."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from engine.base import chance
from engine.base.chance import Dice
from engine.base.errors import InputError
from engine.base.options import Option, whole_numbers
from engine.data.dataset import Dataset
from engine.data.features import Encoding, read_products
from engine.data.generators import MAX_ROWS, generate
from engine.learning.settings import DEFAULTS, GROUPS, Settings, read_share

_HELD_OUT = Option("test", "", read=read_share)
_FRESH = Option("test", "", read=whole_numbers(1, MAX_ROWS))


class Prepared(NamedTuple):
    given: Dataset  # with its inputs as they were opened
    encoding: Encoding
    data: Dataset  # with the inputs that the neuron sees


def kind_of_test(test: str | None) -> str | None:
    """What --test names: a `share` to hold out, a `count` to generate, or `rows` to read."""
    if test is None:
        return None
    if re.fullmatch(r"[-+\d.e ]+%|0?\.\d+", test):
        return "share"
    return "count" if re.fullmatch(r"-?\d+(e\d+)?", test) else "rows"


def prepare(source: Dataset, settings: Settings) -> Prepared:
    names = [option.field for option in GROUPS["Data"]]
    if source.origin.kind == "generated" or kind_of_test(settings.test) == "share":
        names.append("seed")
    if settings.standardize:
        names.append("float")
    return _prepare(source, DEFAULTS._replace(**{name: getattr(settings, name) for name in names}))


# Tuning and sweeps make many problems from the same rows.
@lru_cache(maxsize=2)
def _prepare(source: Dataset, settings: Settings) -> Prepared:
    given = _with_test(_generated(source, settings, settings.rows, chance.DATA), settings)
    products = read_products(settings.features, given.inputs) if settings.features else ()
    encoding = Encoding(settings.bipolar_inputs, products)
    if settings.standardize:
        encoding = encoding.standardizing(given, settings.float)
    if encoding == Encoding():
        return Prepared(given, encoding, given)
    test = given.test and encoding.apply(given.test)
    return Prepared(given, encoding, replace(encoding.apply(given), test=test))


def _generated(source: Dataset, settings: Settings, count: int, use: int) -> Dataset:
    if source.origin.kind != "generated":
        return source
    name = source.origin.word
    return generate(name, settings.seed, count, settings.dimensions, settings.noise, use, source)


def _with_test(data: Dataset, settings: Settings) -> Dataset:
    text, kind, count = settings.test or "", kind_of_test(settings.test), len(data.rows)
    if kind == "rows":  # they were read with the data
        return data
    if kind is None:
        return replace(data, test=None) if data.test else data
    if kind == "count":
        if data.origin.kind != "generated":
            raise InputError(
                f"--test: only generated data has fresh rows; hold out a share such as 20%, or "
                f"name a file (./{text} for one of that name)."
            )
        return replace(data, test=_generated(data, settings, _FRESH.parse(text), chance.TEST_ROWS))
    size = round(_HELD_OUT.parse(text) * count)
    if not 0 < size < count:
        lacking = "test on" if size < count else "learn from"
        problem = f"--test: {text} of {count:,} leaves no row to {lacking}; use another share."
        raise InputError(problem, "test")
    held = set(Dice(settings.seed, chance.HOLD_OUT).sample(count, size))
    kept = [row for row in range(count) if row not in held]
    return replace(data.only(kept), test=data.only(sorted(held)))
