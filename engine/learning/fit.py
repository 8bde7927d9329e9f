"""Which settings make sense together, and for which data."""

from engine.base.errors import InputError
from engine.base.words import counted, listed
from engine.data.dataset import Dataset
from engine.data.generators import GENERATORS
from engine.learning.activations import SOFTMAX, STEP
from engine.learning.settings import DEFAULTS, Settings
from engine.learning.wiring import Wiring

FOR_GENERATED = ("rows", "dimensions", "noise")
MOST_CLASSES = 100


def _refusal(option: str, reason: str) -> InputError:
    return InputError(f"--{option}: {reason}")


def check_combination(settings: Settings, source: Dataset, learns: bool) -> None:
    """Refuse settings that mean nothing beside each other, or for this kind of data."""
    stops_early = f"{settings.order} ends an epoch at its first correction"
    if settings.restarts and settings.batch:
        raise _refusal("order", f"{stops_early}, but a batch sums a whole epoch; drop one of them.")
    if settings.restarts and settings.learns_from_every_row:
        reason = f"{stops_early}, but {settings.rule_title} learns from every row"
        raise _refusal("order", f"{reason}; use cyclic or shuffle.")
    if settings.updates and settings.batch:
        raise _refusal("updates", "a batch moves the weights once an epoch; use --epochs.")
    if settings.bipolar_inputs and not source.is_gate:
        raise _refusal("bipolar-inputs", "only gates are recoded; write -1 and 1 in the data.")
    if source.origin.kind != "generated":
        for name in FOR_GENERATED:
            if settings != settings.without(name):
                known = listed(list(GENERATORS), conjunction="or")
                raise _refusal(name, f"this is for generated data ({known}); drop the flag.")
    _check_activations(settings, learns)


def _check_activations(settings: Settings, learns: bool) -> None:
    hidden, output = settings.activation_names
    if "," in (settings.activation or "") and not settings.hidden:
        raise _refusal("activation", "two names are for a network; add --hidden, or give one.")
    if settings.hidden and hidden == SOFTMAX:
        raise _refusal("activation", "softmax is for outputs; write such as sigmoid,softmax.")
    if settings.hidden and STEP in (hidden, output) and (learns or hidden != output):
        reason = "step has no slope, so a hidden layer cannot learn with it; use sigmoid."
        raise _refusal("activation", f"{reason} eval takes a network that is all step.")
    if (
        settings.loss != DEFAULTS.loss
        and settings.is_smooth
        and settings.activations[1].low is None
    ):
        reason = f"cross-entropy is for outputs between two bounds, and {output} has none"
        raise _refusal("loss", f"{reason}; use sigmoid, tanh or softmax.")


def _unfit(settings: Settings, wiring: Wiring) -> dict[str, str]:
    """The settings that mean nothing to these neurons, and why."""
    unfit: dict[str, str] = {}
    if wiring.kind != "argmax":
        unfit |= dict.fromkeys(("tie", "lower"), "this is for --multiclass argmax")
    if wiring.kind != "smooth":
        unfit["loss"] = "this is for a smooth --activation, such as sigmoid"
    if wiring.kind == "argmax":
        apart = "or use --multiclass each"
        unfit["at-zero"] = f"argmax has no tie at 0; drop this or its preset, give --tie, {apart}"
        unfit["bipolar"] = f"under argmax, t and y are classes, not -1 and +1; drop it, {apart}"
    if wiring.kind == "smooth":
        unfit |= dict.fromkeys(("at-zero", "band"), "a smooth output has no tie")
        unfit["update"] = "a smooth neuron learns by the slope of its --loss"
        unfit["keep"] = "the pocket and the average are for the step activation"
    if settings.is_softmax:
        unfit["bipolar"] = "softmax gives chances, from 0 to 1"
    if wiring.kind == "smooth" or wiring.has_own_targets:
        unfit["multiclass"] = "this is for one target and the step activation"
    return unfit


def check_wiring(settings: Settings, data: Dataset, wiring: Wiring) -> None:
    """Refuse settings that mean nothing to these neurons, and targets that they cannot give."""
    for option, reason in _unfit(settings, wiring).items():
        if settings != settings.without(option):
            raise _refusal(option, f"{reason}." if ";" in reason else f"{reason}; drop it.")
    if wiring.kind == "argmax" and settings.rule.every_row:
        raise _refusal("multiclass", f"{settings.rule.title} has no rivals to lower; use each.")
    if wiring.kind == "argmax" and wiring.hidden:
        raise _refusal("multiclass", "argmax is for one layer; drop it, or --hidden.")
    if wiring.outputs > MOST_CLASSES or len(wiring.codes) == 1:
        reason = f"a layer has 2 to {MOST_CLASSES} classes, not {wiring.outputs:,}"
        reason += "; numbers with a fraction are values to reach if the activation is smooth."
        raise _refusal("activation", reason)
    values = {t for values in data.targets for t in values} if wiring.has_own_targets else set()
    if wiring.kind == "each" and not (values <= {0, 1} or values <= {-1, 1}):
        reason = "with step, each of several targets is 0 or 1, or else -1 or 1"
        raise _refusal("activation", f"{reason}; for other values use sigmoid or linear.")
    if wiring.has_own_targets and settings.uses_cross_entropy:
        low = settings.activations[1].low or 0
        if settings.is_softmax and {*map(sum, data.targets)} != {1}:
            raise _refusal("activation", "softmax needs targets that add up to 1; use sigmoid.")
        if not all(low <= t <= 1 for t in values):
            raise _refusal("loss", f"cross-entropy needs targets from {low} to 1; use squared.")


def _check_start(settings: Settings, data: Dataset, wiring: Wiring) -> None:
    fan_ins, offsets = wiring.fan_ins, settings.offsets
    there_are = f"there are {counted(len(fan_ins), 'neuron')} ({listed(wiring.names, 6)})"
    if isinstance(offsets, tuple) and len(offsets) != len(fan_ins):
        reason = f"{there_are}, so give one offset for all or one for each, not {len(offsets)}."
        lone = f"one neuron has one offset, not {len(offsets)}; write decimals with a point."
        raise _refusal(settings.notation.flag, lone if wiring.is_lone else reason)
    counts = [*map(len, settings.weights)] if isinstance(settings.weights, tuple) else fan_ins
    if counts in (fan_ins, [sum(fan_ins)]):
        return
    has = f"{data.name} has {counted(data.width, 'input')}"
    has += " with its features" if settings.features else ""
    wanted, given = (listed(each, 6) for each in (fan_ins, counts))
    if wiring.is_lone:
        raise _refusal("weights", f"{has}, so give {counted(data.width, 'weight')}, not {given}.")
    wanted = f"{wanted} weights ({sum(fan_ins)} in all)"
    raise _refusal("weights", f"{has} and {there_are}, so give {wanted}, not {given}.")


def check_sizes(settings: Settings, data: Dataset, wiring: Wiring) -> None:
    """Refuse start weights or an order that do not fit the rows that the neurons see."""
    _check_start(settings, data, wiring)
    count = len(data.rows)
    if isinstance(settings.order, tuple):
        remedy = f"name each of rows 1 to {count}."
        if max(settings.order) > count:
            raise _refusal("order", f"there is no row {max(settings.order)}; {remedy}")
        if skipped := sorted(set(range(1, count + 1)) - set(settings.order)):
            raise _refusal("order", f"the list skips row {listed(skipped, 3)}; {remedy}")


def applies(option: str, settings: Settings, source: Dataset, wiring: Wiring) -> bool:
    """Whether a setting could make a difference, as the others stand."""
    generator = GENERATORS.get(source.origin.word) if source.origin.kind == "generated" else None
    if option in _unfit(settings, wiring):
        return False
    return {
        "multiclass": not source.has_two_sides or settings.multiclass == "argmax",
        "at-zero": settings.band is None,
        "bipolar-inputs": source.is_gate,
        "updates": not settings.batch,
        "float": not settings.has_loss,
        "rows": generator is not None,
        "noise": generator is not None,
        "dimensions": generator is not None and generator.has_dimensions,
    }.get(option, True)
