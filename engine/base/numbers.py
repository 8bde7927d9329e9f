"""Decimals in and out. Exact numbers are ints and Fractions; floats appear only under --float."""

import re
from collections.abc import Iterable
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import lcm

from engine.base.errors import InputError
from engine.base.words import quoted

Exact = int | Fraction
Number = int | Fraction | float
Printable = Number | Decimal  # Decimals are exact too, and far quicker than fractions to write

MAX_DIGITS = 400  # on either side of the point: room for every float64
WHOLE_FLOATS = 2**53  # floats hold every whole number up to here
SHOWN_DIGITS = 12  # of a value that has no last digit
NUMBER = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?", re.ASCII)
# Not NFKC, which would also read 2² as 22.
PLAIN_CHARACTERS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "−–‒‐‑﹣"), ord("-")),
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff")),
}


def plain(text: str) -> str:
    """The text with full-width characters, typeset minus signs and odd spaces as ASCII."""
    return text if text.isascii() else text.translate(PLAIN_CHARACTERS)


def parse_scaled(text: str) -> tuple[int, int]:
    """A decimal as (digits, places), meaning digits / 10**places, with the fewest places."""
    match = NUMBER.fullmatch(plain(text).strip())
    if not match:
        raise InputError(f"{quoted(text)} is not a number; write one such as 2, -0.5 or 1e-3.")
    sign, whole, fraction, exponent = match.groups("")
    fraction = fraction.rstrip("0")
    shift = int(exponent or 0) if len(exponent) < 9 else 2 * MAX_DIGITS
    places = len(fraction) - shift
    if places > MAX_DIGITS or len(whole) + max(shift, 0) > MAX_DIGITS:
        raise InputError(
            f"{quoted(text)} is out of range; use at most {MAX_DIGITS} digits "
            "on either side of the point."
        )
    digits = int(f"{sign}0{whole}{fraction}")
    return (digits, places) if places >= 0 else (digits * 10**-places, 0)


def parse(text: str) -> Exact:
    """A decimal, or a fraction such as 1/4 that is one."""
    top, _, bottom = text.partition("/")
    if not bottom.strip().isdigit():
        return unscale(*parse_scaled(text))
    divisor = parse(bottom)
    if not divisor or 10**MAX_DIGITS % (ratio := Fraction(parse(top), divisor)).denominator:
        raise InputError(f"{quoted(text)} has no exact decimal; write one such as 0.33.")
    return ratio


def unscale(digits: int, places: int) -> Exact:
    return Fraction(digits, 10**places) if places else digits


def as_whole_numbers(values: Iterable[Number]) -> tuple[list[int], int]:
    """The values times their least common denominator, and that denominator."""
    ratios = [value.as_integer_ratio() for value in values]
    scale = lcm(*{denominator for _, denominator in ratios})
    return [numerator * (scale // denominator) for numerator, denominator in ratios], scale


@lru_cache(maxsize=1024)
def _places_for(denominator: int) -> int | None:
    """None if the decimal has no last digit."""
    return next((n for n in range(denominator.bit_length()) if 10**n % denominator == 0), None)


def places_of(value: Exact) -> int:
    """How many decimals a typed number needs."""
    places = _places_for(value.denominator)
    if places is None:
        raise ValueError(f"{value} has no last digit")
    return places


def show(value: Printable) -> str:
    """Every digit: `0.3` and `2` when exact, Python's repr for a float, and never a minus zero.

    A value with no last digit, such as 1/3, gets 12 digits.
    """
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return repr(value + 0.0)
    if isinstance(value, Decimal):
        text = f"{value:zf}"
        return text.rstrip("0").removesuffix(".") if "." in text else text
    numerator, denominator = value.as_integer_ratio()
    if denominator == 1:
        return str(numerator)
    if (places := _places_for(denominator)) is None:
        return rounded(value, SHOWN_DIGITS)
    digits = str(abs(numerator) * 10**places // denominator).zfill(places + 1)
    return f"{'-' if numerator < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def _near(value: Printable, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    numerator, denominator = value.as_integer_ratio()
    context = Context(prec=digits, rounding=rounding)
    return context.divide(Decimal(numerator), Decimal(denominator)).normalize(context)


def significant(
    value: Number, digits: int = SHOWN_DIGITS, rounding: str = ROUND_HALF_EVEN
) -> Exact:
    """The value to so many significant digits. It may be any ratio, of any size."""
    return Fraction(_near(value, digits, rounding))


def rounded(value: Printable, digits: int) -> str:
    """As `significant`, but as text, with an exponent where that is shorter."""
    near = _near(value, digits)
    return f"{near:f}" if -5 < near.adjusted() < digits + 2 else f"{near:e}".replace("+", "")


def square_root(value: Exact) -> Fraction:
    """To 30 digits, at any size."""
    return Fraction(_near(value, 60).sqrt(Context(prec=30)))


def brief(value: Printable, width: int) -> str:
    """`show` where that fits the width; otherwise rounded, and marked with a trailing `…`."""
    text = show(value)
    if len(text) <= width:
        return text
    for digits in range(width - 1, 0, -1):
        if len(text := rounded(value, digits)) < width:
            break
    return text if Fraction(text) == value else f"{text}…"


def for_the_eye(value: Printable, places: int = 3) -> str:
    """To so many digits, unmarked; but a small number keeps fewer, and a whole part is kept."""
    if not -(10**places) < value < 10**places:
        return rounded(value, 6 if -(10**6) < value < 10**6 else places)
    size = abs(near := float(value))
    digits = places if size >= 0.1 else places - 1 if size >= 0.01 else 1 + (size >= 10**-places)
    return f"{float(f'{near:.{digits}g}'):zg}".replace("e-0", "e-")


def to_places(value: Printable, places: int) -> str:
    """Always so many, so that a column lines up."""
    return f"{float(value):z.{places}f}" if -1000 < value < 1000 else rounded(value, 3)
