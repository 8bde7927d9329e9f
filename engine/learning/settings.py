"""Settings: one frozen value that, with the data, determines the whole run.

`GROUPS` declares each setting once. The command line, the dialog and the command that reopens a
run are all made from it, and all three hold settings as text: flag name to typed value.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from engine.base import chance
from engine.base.chance import Dice
from engine.base.errors import InputError
from engine.base.numbers import SHOWN_DIGITS, Exact, Number, parse, plain, show
from engine.base.options import SWITCH, Option, as_typed, items, one_of, whole_number, whole_numbers
from engine.base.words import quoted
from engine.data.dataset import HIGH, LOW
from engine.data.generators import DEFAULT_DIMENSIONS, DEFAULT_ROWS, MAX_DIMENSIONS, MAX_ROWS
from engine.learning.activations import ACTIVATIONS, SOFTMAX, STEP, Activation, activation_named
from engine.learning.neuron import UNDECIDED, Neuron, Scalar
from engine.learning.order import ORDERS
from engine.learning.rules import DEFAULT_EPOCH_LIMIT, RULES, Rule

MAX_EPOCHS = 10**12
MAX_SEED = 2**32 - 1
MAX_HIDDEN, SMOOTH_EPOCH_LIMIT = 64, 10_000
RANDOM = "random"
TIES = ("first", "last", "mistake")
AT_ZERO = {"fire": HIGH, "silent": LOW, "mistake": UNDECIDED}
# A least-squares net this near the turning point prints as on it, so it is decided as on it.
NEAR_TIE = Fraction(1, 2 * 10**SHOWN_DIGITS)

Offsets = Exact | tuple[Exact, ...] | str | None  # one for all neurons, or one for each


class Notation(NamedTuple):
    """How the offset is written. The engine itself always works with a bias."""

    name: str
    flag: str
    sign: int  # the bias times this is the offset as it is written
    operator: str  # before it in net
    verb: str

    @property
    def term(self) -> str:
        return f"{self.operator} {self.name}"


BIAS = Notation("b", "bias", 1, "+", "add")
THRESHOLD = Notation("theta", "threshold", -1, "-", "subtract")


class Settings(NamedTuple):
    rate: Exact = 1
    weights: tuple[tuple[Exact, ...], ...] | str | None = None  # in groups, as `;` parts them
    threshold: Offsets = None
    bias: Offsets = None
    fixed: bool = False
    at_zero: str = "fire"
    band: Exact | None = None
    bipolar: bool = False
    bipolar_inputs: bool = False
    update: str = "error"
    batch: bool = False
    keep: str = "last"
    order: str | tuple[int, ...] = "cyclic"
    seed: int = 0
    epochs: int | None = None
    updates: int | None = None
    float: bool = False
    rows: int = DEFAULT_ROWS
    dimensions: int = DEFAULT_DIMENSIONS
    noise: Exact = 0
    features: str | None = None
    standardize: bool = False
    test: str | None = None
    hidden: int | None = None
    activation: str | None = None
    loss: str = "squared"
    multiclass: str | None = None
    tie: str = "first"
    lower: str = "winner"

    @property
    def rule(self) -> Rule:
        return RULES[self.update]

    @property
    def rule_title(self) -> str:
        smooth = "backpropagation" if self.hidden else "the delta rule"
        return smooth if self.is_smooth else self.rule.title

    @property
    def activation_names(self) -> tuple[str, str]:
        """The hidden neurons' and the outputs'."""
        names = (self.activation or ("sigmoid" if self.hidden else STEP)).split(",")
        return "sigmoid" if names == [SOFTMAX] else names[0], names[-1]

    @property
    def activations(self) -> tuple[Activation, Activation]:
        hidden, output = self.activation_names
        return activation_named(hidden, self.bipolar), activation_named(output, self.bipolar)

    @property
    def is_smooth(self) -> bool:
        return self.activation_names[1] != STEP

    @property
    def is_softmax(self) -> bool:
        return self.activation_names[1] == SOFTMAX

    @property
    def uses_cross_entropy(self) -> bool:
        return self.loss == "cross-entropy" or self.is_softmax

    @property
    def learns_from_every_row(self) -> bool:
        return self.rule.every_row or self.is_smooth

    @property
    def ends_when_clean(self) -> bool:
        """Whether an epoch with no mistake ends the run."""
        return not (self.epochs if self.is_smooth else self.rule.every_row)

    @property
    def has_loss(self) -> bool:
        """Such a run computes in floats, is shown without their noise, and may diverge."""
        return self.rule.least_squares or self.is_smooth

    @property
    def effort(self) -> str:
        """What a curve of the run shows for each epoch."""
        return "loss" if self.is_smooth else "squared error" if self.has_loss else "corrections"

    @property
    def in_floats(self) -> bool:
        return self.float or self.has_loss

    @property
    def epoch_limit(self) -> int:
        return SMOOTH_EPOCH_LIMIT if self.is_smooth else self.rule.epoch_limit

    @property
    def restarts(self) -> bool:
        """Whether an epoch ends at its first correction."""
        return isinstance(self.order, str) and ORDERS[self.order][1]

    @property
    def starts_at_random(self) -> bool:
        return RANDOM in (self.weights, self.offsets) or bool(self.hidden and not self.weights)

    @property
    def given_weights(self) -> tuple[Exact, ...]:
        """Those that were typed, in a row."""
        return sum(self.weights, ()) if isinstance(self.weights, tuple) else ()

    @property
    def offsets(self) -> Offsets:
        return self.bias if self.uses_bias else self.threshold

    @property
    def uses_bias(self) -> bool:
        return self.bias is not None

    @property
    def notation(self) -> Notation:
        return BIAS if self.uses_bias else THRESHOLD

    @property
    def rate_times(self) -> str:
        """The rate as the first factor of a formula."""
        return "" if self.rate == 1 else f"{show(self.rate)}*"

    @property
    def turning_point(self) -> Exact:
        """The net at which y turns."""
        return Fraction(1, 2) if self.rule.least_squares and not self.bipolar else 0

    @property
    def y_between(self) -> int:
        """The side for a net at the turning point, or within the band."""
        return AT_ZERO[self.at_zero] if self.band is None else UNDECIDED

    def neuron(self, number: Callable[[Exact], Scalar] = lambda value: value) -> Neuron:
        """The neuron that they describe, computing in this kind of number."""
        turn, band = self.turning_point, self.band or 0
        band += NEAR_TIE if self.rule.least_squares else 0
        numbers = self.rate, turn - band, turn + band, 1, 0 if self.fixed else 1
        rate, lower, upper, one, bias_input = map(number, numbers)
        kind = self.rule.factor, self.learns_from_every_row, self.bipolar
        return Neuron(*kind, rate, lower, upper, one, bias_input, self.y_between)

    def start(self, *fan_ins: int) -> tuple[Exact, ...]:
        """For neurons with so many inputs: each one's start weights, and then its bias."""
        weights, offsets = self.weights, self.offsets
        if self.hidden and weights in (None, RANDOM):  # equal hidden neurons would stay equal
            weights, offsets = RANDOM, RANDOM if offsets is None and not self.fixed else offsets
        dice, given = Dice(self.seed, chance.START), iter(self.given_weights)
        start: list[Exact] = []
        for neuron, count in enumerate(fan_ins):
            draws = count + 1 if RANDOM in (weights, offsets) else 0
            drawn = [Fraction(dice.between(-50, 50), 100) for _ in range(draws)]
            start += drawn[1:] if weights == RANDOM else [next(given, 0) for _ in range(count)]
            offset = offsets[neuron] if isinstance(offsets, tuple) else offsets or 0
            start.append((drawn[0] if isinstance(offset, str) else offset) * self.notation.sign)
        return tuple(start)

    def starting_from(self, *neurons: Sequence[Exact]) -> "Settings":
        """Each neuron is its weights, and then its bias."""
        weights = tuple(tuple(own[:-1]) for own in neurons)
        each = tuple(own[-1] * self.notation.sign for own in neurons)
        offsets = each if len(set(each)) > 1 else each[0]
        settings = self._replace(weights=weights if self.hidden or any(map(any, weights)) else None)
        if self.uses_bias:
            return settings._replace(bias=offsets)
        return settings._replace(threshold=offsets or None)

    def coded(self, side: int) -> int | None:
        """A side as the t or y that users see. Undecided has no number in 0/1 coding."""
        return side if self.bipolar else (0, None, 1)[side + 1]

    @property
    def codes(self) -> tuple[str, ...]:
        """The low class and the high one, as they are written."""
        return str(self.coded(LOW)), str(self.coded(HIGH))

    def side_of(self, code: Number | None) -> int:
        """The side that a t or a y stands for."""
        if code is None or (self.bipolar and not code):
            return UNDECIDED
        return HIGH if code > 0 else LOW

    def texts(self) -> dict[str, str]:
        """As `read_settings` takes them."""
        return {option.name: self.text(option) for option in OPTIONS}

    def with_rows_as_given(self) -> "Settings":
        """Without a test, features or scaling; generated rows stay as they are."""
        return self._replace(test=None, features=None, standardize=False)

    def with_plain_data(self) -> "Settings":
        """Without whatever makes, scales or holds out rows."""
        return self._replace(**{o.field: getattr(DEFAULTS, o.field) for o in GROUPS["Data"]})

    def without(self, option: str) -> "Settings":
        """With the default for this flag, if it is a setting."""
        field = option.replace("-", "_")
        return self._replace(**{field: getattr(DEFAULTS, field)}) if field in self._fields else self

    def text(self, option: Option) -> str:
        return as_typed(getattr(self, option.field))


def _rate(text: str) -> Exact:
    if (rate := parse(text)) <= 0:
        raise InputError(f"{quoted(text)} learns nothing; use a rate above 0, such as 0.1.")
    return rate


def _weights(text: str) -> tuple[tuple[Exact, ...], ...]:
    return tuple(tuple(map(parse, items(group))) for group in plain(text).strip(";").split(";"))


def _offsets(text: str) -> Offsets:
    each = tuple(map(parse, items(plain(text).replace(";", ",")) or [text]))
    return each if each[1:] else each[0]


def _hidden(text: str) -> int:
    if items(text)[1:]:
        raise InputError("there is at most one hidden layer; give its size, such as 4.")
    return whole_number(text, 1, MAX_HIDDEN)


def _activation(text: str) -> str:
    if len(names := items(text)) > 2:
        raise InputError(f"{quoted(text)} names too many; give one, or two as HIDDEN,OUTPUT.")
    return ",".join(one_of(name.strip(), (STEP, *ACTIVATIONS)) for name in names)


def _band(text: str) -> Exact:
    if (band := parse(text)) < 0:
        raise InputError(f"{quoted(text)} is negative; give the band's half-width, such as 0.2.")
    return band


def _order(text: str) -> str | tuple[int, ...]:
    if text[:1].isalpha():
        return one_of(text, (*ORDERS, "a list such as 2,3,1"))
    return tuple(whole_number(item, 1, 10**9) for item in items(text) or [""])


def read_share(text: str) -> Exact:
    value = Fraction(parse(text[:-1]), 100) if text.endswith("%") else parse(text)
    if not 0 <= value <= 1:
        raise InputError(
            f"{quoted(text)} is not a share; give one from 0 to 1, such as 0.1 or 10%."
        )
    return value


def _start(name: str, help: str, metavar: str, unset: str) -> Option:
    read = _weights if name == "weights" else _offsets
    return Option(name, help, metavar, read, unset=unset, words=(RANDOM,))


_COUNT = whole_numbers(1, MAX_EPOCHS)
GROUPS = {
    "Neuron": (
        Option("rate", "Learning rate, above 0.", "R", _rate),
        _start("weights", "Start weights, one for each input; or random.", "A,B,...", "zeros"),
        _start("threshold", "Start offset, written net = w.x - theta.", "T", "0"),
        _start("bias", "Start offset, written net = w.x + b.", "B", "not used"),
        Option("fixed", "The offset is not learned.", choices=SWITCH),
        Option("at-zero", "At net = 0, y is high, low or always wrong.", choices=tuple(AT_ZERO)),
        Option("band", "Undecided if |net| <= B; replaces at-zero.", "B", _band, unset="none"),
        Option("bipolar", "t and y are -1/+1, not 0/1.", choices=SWITCH),
    ),
    "Several neurons": (
        Option("hidden", "The size of a hidden layer.", "N", _hidden, unset="none"),
        Option(
            "activation",
            "What makes y of net; two are HIDDEN,OUTPUT.",
            "NAME",
            _activation,
            unset=STEP,
            words=(STEP, *ACTIVATIONS),
        ),
        Option("loss", "e is (t-y)*slope, or t-y.", choices=("squared", "cross-entropy")),
        Option(
            "multiclass",
            "Each class's neuron competes, or learns apart.",
            choices=("argmax", "each"),
            unset="automatic",
        ),
        Option("tie", "Who wins equal nets; or never the true class.", choices=TIES),
        Option("lower", "The strongest rival loses rate*x, or all do.", choices=("winner", "all")),
    ),
    "Learning": (
        Option("update", "The rule: e in dw = rate*e*x.", choices=tuple(RULES)),
        Option("batch", "Add up an epoch's changes; apply at its end.", choices=SWITCH),
        Option(
            "keep",
            "The result: last, the pocket's, or the mean.",
            choices=("last", "best", "average"),
        ),
        Option(
            "order", "A named order, or rows such as 2,3,1.", "ORDER", _order, words=tuple(ORDERS)
        ),
        Option("seed", "Picks all that is random.", "N", whole_numbers(0, MAX_SEED)),
        Option("updates", "Stop after N corrections.", "N", _COUNT, unset="no limit"),
        Option(
            "epochs",
            "Stop after N epochs, cycle or not.",
            "N",
            _COUNT,
            unset=f"up to {DEFAULT_EPOCH_LIMIT:,}",
        ),
        Option("float", "Round as a plain Python program does.", choices=SWITCH),
    ),
    "Data": (
        Option("bipolar-inputs", "A gate's inputs are -1/+1, not 0/1.", choices=SWITCH),
        Option("rows", "How many rows to generate.", "N", whole_numbers(1, MAX_ROWS)),
        Option("dimensions", "Inputs of line or blobs.", "D", whole_numbers(1, MAX_DIMENSIONS)),
        Option("noise", "The share of generated classes to flip.", "P", read_share),
        Option(
            "features",
            "More inputs: x1*x2,x1^2 or quadratic.",
            "LIST",
            unset="none",
            words=("quadratic",),
        ),
        Option("standardize", "Each input to mean 0 and deviation 1.", choices=SWITCH),
        Option("test", "Rows to score only: a file, 20%, or N new.", "ROWS", unset="none"),
    ),
}
OPTIONS = tuple(option for group in GROUPS.values() for option in group)

_FAUSETT = {"bias": "0", "bipolar": "on", "update": "target", "at-zero": "mistake"}
_APART = {"multiclass": "each"}
PRESETS: dict[str, dict[str, str]] = {
    "classic": {},
    "step": {"bias": "0", "at-zero": "silent"},
    "raschka": {"bias": "0", "bipolar": "on", "rate": "0.1", "float": "on", **_APART},
    "fausett": {**_FAUSETT, **_APART},
    "sklearn": {**_FAUSETT, **_APART, "float": "on", "epochs": "1000"},
}
PRESET = Option("preset", "A named bundle of settings; other flags win.", choices=tuple(PRESETS))
DEFAULTS = Settings()


def read_settings(typed: Mapping[str, str]) -> Settings:
    """Settings from their text. Names that are not settings are passed over."""
    preset = dict(PRESETS[PRESET.parse(typed.get("preset", "classic"))])
    if "threshold" in typed:
        preset.pop("bias", None)
    texts = {**preset, **typed}
    values: dict[str, Any] = {o.field: o.parse(texts[o.name]) for o in OPTIONS if o.name in texts}
    settings = Settings(**values)
    if settings.is_smooth:  # a preset's tie and update are about threshold neurons
        for unasked in {"at-zero", "update"} - typed.keys():
            settings = settings.without(unasked)
    if settings.threshold is not None and settings.uses_bias:
        raise InputError(
            "--bias and --threshold are two notations for one offset (b = -theta); give only one."
        )
    # A network's offsets start at random unless they are given, so there 0 is not the default.
    return settings if settings.hidden else settings._replace(threshold=settings.threshold or None)


def changes(settings: Settings, base: Settings = DEFAULTS) -> list[tuple[Option, str]]:
    return [(o, text) for o in OPTIONS if (text := settings.text(o)) != base.text(o)]


def as_flags(settings: Settings, base: Settings = DEFAULTS) -> list[str]:
    """The fewest flags that, added to a command with the settings `base`, give `settings`."""
    return [word for option, text in changes(settings, base) for word in option.flag(text)]
