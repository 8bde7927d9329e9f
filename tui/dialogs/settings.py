"""The settings dialog, made from the same declarations as the flags."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from engine.base.errors import InputError
from engine.explaining.arithmetic import rules_of
from engine.learning.fit import applies
from engine.learning.problem import Problem
from engine.learning.settings import (
    DEFAULTS,
    GROUPS,
    OPTIONS,
    PRESET,
    PRESETS,
    Settings,
    read_settings,
)
from engine.learning.wiring import wiring_for
from engine.opening import with_test_rows
from tui.dialogs.form import Form, FormField
from tui.drawing import styled
from tui.drawing.styled import Line

OTHER_NOTATION = {"bias": "threshold", "threshold": "bias"}
RULE_OPTIONS = [option for option in OPTIONS if option not in GROUPS["Data"]]
SEVERAL = [option.name for option in GROUPS["Several neurons"]]
MORE = "more neurons"
LABEL_WIDTH, COLUMN_WIDTH = 16, 38
QUICK_TO_PREPARE = 20_000  # numbers


class SettingsDialog(Form):
    def __init__(self, problem: Problem, on_change: Callable[[Problem], None]) -> None:
        about = "Fills in the neuron and its learning, as a book or a library has them."
        preset = FormField("preset", about, choices=PRESET.choices, unset="custom")
        fields = [FormField.of(option, problem.settings.text(option)) for option in OPTIONS]
        about = "Shows the settings for hidden layers, smooth activations and many classes."
        more = FormField(MORE, about, "hide" if problem.is_perceptron else "show", ("hide", "show"))
        fields.insert(len(GROUPS["Neuron"]), more)
        super().__init__("Settings", [preset, *fields])
        self._problem, self._on_change, self._valid = problem, on_change, problem.settings
        self._reread()

    def shown_fields(self) -> list[FormField]:
        """A setting that does not apply is hidden, unless it has a value that must be undone."""
        unset, source = DEFAULTS.texts(), self._problem.source
        wiring, is_open = wiring_for(self._valid, source), self.fields[MORE].value == "show"
        return [
            field
            for name, field in self.fields.items()
            if (applies(name, self._valid, source, wiring) and (is_open or name not in SEVERAL))
            or field.value != unset[name]
            or field is self.active
        ]

    def _preset(self, name: str) -> Settings:
        preset = read_settings({"preset": name})
        return preset._replace(multiclass=None) if self._problem.source.has_two_sides else preset

    def _reread(self) -> None:
        with suppress(InputError):  # half-typed values are judged on Enter
            self._valid = self._settings()

        def is_preset(name: str) -> bool:
            preset = self._preset(name)
            return all(preset.text(option) == self._valid.text(option) for option in RULE_OPTIONS)

        self.fields["preset"].value = next(filter(is_preset, PRESETS), "")
        start = "random" if self._valid.hidden and not self._valid.given_weights else "0"
        self.fields["threshold"].unset = "not used" if self._valid.uses_bias else start
        self.fields["weights"].unset = "random" if self._valid.hidden else "zeros"
        self.fields["activation"].unset = "sigmoid" if self._valid.hidden else "step"
        self.fields["epochs"].unset = f"up to {self._valid.epoch_limit:,}"

    def _settings(self) -> Settings:
        return read_settings({option.name: self.fields[option.name].value for option in OPTIONS})

    def changed(self, field: FormField) -> None:
        if field.name == "preset":
            preset = self._preset(field.value)
            for option in RULE_OPTIONS:
                self.fields[option.name].select(preset.text(option))
        elif field.name in OTHER_NOTATION and field.value:
            self.fields[OTHER_NOTATION[field.name]].select("")
        self._reread()

    def _group(self, title: str) -> list[Line]:
        names = [option.name for option in GROUPS[title]]
        is_several = names == SEVERAL
        names += [MORE] if is_several else []
        fields = (field for field in self.shown_fields() if field.name in names)
        value_width = COLUMN_WIDTH - LABEL_WIDTH - 2
        rows = (self.draw_field(field, LABEL_WIDTH, value_width) for field in fields)
        return [[] if is_several else styled.line((f" {title}", styled.KEY)), *rows]

    def content(self, width: int, room: int) -> list[Line]:
        first, several, *others = map(self._group, GROUPS)
        left = [self.draw_field(self.fields["preset"], LABEL_WIDTH, 14), [], *first, *several]
        right = [line for group in others for line in (*group, [])][:-1]
        is_wide = width >= 2 * COLUMN_WIDTH
        fields = styled.side_by_side(left, right, COLUMN_WIDTH) if is_wide else [*left, [], *right]
        about = styled.line("Preparing the data…" if self.is_busy else self.active.help)
        kind = wiring_for(self._valid, self._problem.source).kind
        rules = [styled.line((rule, styled.BOLD)) for rule in rules_of(self._valid, kind)]
        below = [[], *styled.wrap_all([self.problem_with(self.active) or about, *rules], width)]
        focus = [any(part.text[:1] == ">" for part in line) for line in fields].index(True)
        return [*styled.window(fields, focus, max(3, room - len(below))), *below][:room]

    def submit(self) -> None:
        settings, old = self._settings(), self._problem
        reads_test = settings.test != old.settings.test

        def prepare() -> Problem:
            if reads_test:
                return Problem(with_test_rows(replace(old.source, test=None), settings), settings)
            return Problem(old.source, settings)

        size = max(len(old.rows) * old.width, settings.rows * settings.dimensions)
        if settings == old.settings:
            self.action_close()
        elif (reads_test and settings.test) or size > QUICK_TO_PREPARE:
            self.finish_later(prepare, self._on_change)
        else:
            self._on_change(prepare())
            self.action_close()
