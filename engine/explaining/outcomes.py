"""How a run ended, in a sentence."""

from engine.base.errors import InputError
from engine.base.numbers import rounded
from engine.base.words import counted
from engine.learning.stopping import SETTLED, End


def outcome_sentence(end: End, with_counts: bool = True) -> str:
    state, settings = end.state, end.problem.settings
    counts = f"{counted(state.step, 'step')}, {counted(state.corrections, 'correction')}"
    if settings.is_smooth:  # every step moves its weights
        counts = counted(state.step, "step")
    effort = f" ({counts})" if with_counts else ""
    if end.outcome == "converged":
        return f"The run converged in epoch {state.epoch:,}{effort}."
    if end.outcome == "cycle":
        period = "epoch" if end.period == 1 else f"{end.period} epochs"
        start = state.epoch + 1 - end.period
        return f"A cycle: from epoch {start:,} on, the weights repeat every {period}{effort}."
    if end.outcome == "settled":
        moved = f"its squared error, {rounded(state.loss, 4)}, moved by under {SETTLED:f}"
        return f"The run settled in epoch {state.epoch:,}{effort}: {moved}."
    if end.outcome == "diverged":
        return f"The run diverged in epoch {state.epoch:,}{effort}."
    if end.outcome == "limit":
        is_updates = end.longer_limit[0] == "updates"
        if not (is_updates or settings.epochs) and settings.rule.epoch_limit == 1:
            return f"{settings.rule.title} has made its one pass{effort}."
        limit = (state.corrections, "update") if is_updates else (state.epoch, "epoch")
        return f"The run stopped at the limit of {counted(*limit)}{effort}."
    return (
        f"Floats overflow at step {state.step + 1:,}. Use a smaller rate or smaller numbers, "
        "or exact arithmetic (--no-float)."
    )


def refuse_overflow(end: End | None) -> None:
    if end and end.outcome == "overflow":
        raise InputError(outcome_sentence(end), "float")
