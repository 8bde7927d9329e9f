"""The panels of a run. A player's events arrive as messages, and each panel draws the latest."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen
from textual.widget import Widget

from engine.picturing.choice import LAYERS, Choice, possible_layers
from engine.picturing.spaces import HiddenPlane, has_hidden_plane
from engine.playback.events import Event, Moved, Progressed
from engine.playback.player import Player
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.screens.arrangement import arrange
from tui.screens.listener import Listener
from tui.terminal.base import TerminalApp
from tui.terminal.keys import Key, pair
from tui.widgets.chart import draw_chart
from tui.widgets.explanation import draw_explanation
from tui.widgets.flags import draw_flags
from tui.widgets.panel import Panel
from tui.widgets.plot import Focus, Plotter, draw_layer_keys, draw_update, focus_of, subject_of
from tui.widgets.status import activity, draw_status
from tui.widgets.trace import TraceTable
from tui.widgets.trace_columns import TraceColumns

STEPS_MEASURED = 48  # for the width that a run's trace needs


class RunScreen(Listener, inherit_bindings=False):
    AUTO_FOCUS = ""
    app: TerminalApp
    conceals = False  # whether to hide what is to come: the run's length, and which rows are wrong
    hides_line = offers_layers = False

    def __init__(self, player: Player, plotter: Plotter, large_plot: bool = False) -> None:
        super().__init__()
        self.player, self.plotter, self.large_plot = player, plotter, large_plot
        self.moved: Moved = player.position()
        self.scanning: Progressed | None = None
        self._large_choice = Choice(frozenset({"update"}), frozenset({"curve"}))
        self._remark = ""  # stands in for the footer until the next key
        self._regions: dict[str, Region] = {}
        self.table = TraceTable()
        drawings = {
            "status": self._draw_status,
            "flags": self._draw_flags,
            "divider": self._draw_divider,
            "plot": self._draw_plot,
            "update": self._draw_update,
            "layers": lambda *_: draw_layer_keys(self.choice, self.moved.problem),
            "hidden": self._draw_hidden_plane,
            "chart": self._draw_chart,
            "explanation": self.draw_words,
            "keys": self._draw_footer,
            "too-small": self._draw_too_small,
        }
        self._panels = {name: Panel(draw, id=name) for name, draw in drawings.items()}
        self._parts: dict[str, Widget] = {"trace": self.table, **self._panels}

    def compose(self) -> ComposeResult:
        self._take_problem()
        self.table.show(self.moved)
        yield from self._parts.values()

    # Events

    def show(self, event: Event) -> None:
        self.scanning = event if isinstance(event, Progressed) else None
        if isinstance(event, Moved):
            before, self.moved = self.moved, event
            if event.problem is not before.problem:
                self._take_problem()
            elif self.large_plot:
                self.on_resize()
            self.table.show(event)
            self.redraw("flags", "plot", "update", "hidden", "chart", "layers", "keys")
        self.redraw("status", "explanation")

    def redraw(self, *names: str) -> None:
        for name in names:
            self._panels[name].redraw()

    def remark(self, text: str) -> None:
        self._remark = text
        self.redraw("keys")

    def on_screen_resume(self) -> None:
        self.redraw("keys")

    # Room

    def _take_problem(self) -> None:
        self.plotter.aim(self.moved.problem, self.moved.lines)
        self._opening = TraceColumns(self.moved.problem, self.moved.page(1, STEPS_MEASURED))
        self.on_resize()

    @property
    def choice(self) -> Choice:
        return self._large_choice if self.large_plot else Choice()

    @property
    def _is_updating(self) -> bool:
        moved = self.moved
        return bool(moved.step and moved.step.moves_weights and not moved.is_over)

    def _large_panels(self) -> list[str]:
        problem = self.moved.problem
        layers = self.choice.layers(problem)
        panels = {
            "update": "update" in layers and self._is_updating,
            "hidden": "hidden" in layers and has_hidden_plane(problem),
            "chart": "curve" in layers,
            "layers": self.offers_layers,
        }
        return [name for name in panels if panels[name]]

    def on_resize(self) -> None:
        large = self._large_panels() if self.large_plot else None
        regions = arrange(self.app.size, self.moved.problem, self._opening, large)
        if regions != self._regions:
            self._regions = regions
            for name, part in self._parts.items():
                part.display = name in regions
                if region := regions.get(name):
                    part.styles.offset = region.offset
                    part.styles.width, part.styles.height = region.size
            self.redraw("divider", "plot")

    # What a kind of screen may draw in its own way

    def activity(self) -> Line:
        return activity(self.moved, self.scanning)

    def current(self) -> Focus | None:
        return focus_of(self.moved)

    def draw_words(self, width: int, height: int) -> list[Line]:
        advice = self.scanning.advice if self.scanning else None
        return draw_explanation(self.moved, advice, width, height)

    def draw_keys(self, width: int) -> Line:
        raise NotImplementedError

    # Panels

    def _draw_flags(self, width: int, height: int) -> list[Line]:
        focus = self.current()
        return draw_flags(self.moved, focus.row if focus else None, (width, height), self.conceals)

    def _draw_plot(self, width: int, height: int) -> list[Line]:
        moved, subject = self.moved, subject_of(self.moved, self.choice)
        aside = "after the update" if subject.earlier else ""
        aside = "before the update" if moved.is_before else aside
        aside = "" if self.conceals else aside
        subject = subject._replace(conceals=self.hides_line)
        return self.plotter.draw(subject, self.current(), (width, height), aside)

    def _draw_status(self, width: int, _: int) -> list[Line]:
        return [draw_status(self.moved, self.activity(), width, self.conceals)]

    def _draw_update(self, width: int, height: int) -> list[Line]:
        step, plotter = self.moved.step if self._is_updating else None, self.plotter
        return draw_update(step, plotter.palette, plotter.braille, width, height) if step else []

    def _draw_hidden_plane(self, width: int, height: int) -> list[Line]:
        """Its rows move with the weights, so no view or picture is worth keeping."""
        plotter = Plotter(self.app.charset.colours, self.plotter.braille, HiddenPlane)
        subject = subject_of(self.moved, Choice())._replace(conceals=self.hides_line)
        plotter.aim(subject.problem, [] if self.hides_line else [subject.weights])
        return plotter.draw(subject, self.current(), (width, height))

    def _draw_chart(self, width: int, height: int) -> list[Line]:
        moved, size = self.moved, (width, height)
        return draw_chart(moved.problem, moved.bars, moved.state.epoch, size, self.conceals)

    def _draw_divider(self, _: int, height: int) -> list[Line]:
        divider, regions = self._regions.get("divider", Region()), self._regions.values()
        left = {region.y for region in regions if region.right == divider.x}
        right = {region.y for region in regions if region.x == divider.right}
        rows = range(divider.y, divider.y + height)
        glyphs = (styled.joint(y in left, y in right, y > divider.y, True) for y in rows)
        return [styled.line((glyph, styled.DIM)) for glyph in glyphs]

    def _draw_footer(self, width: int, _: int) -> list[Line]:
        if self.app.screen is not self:  # a dialog has keys of its own
            return []
        if self._remark:
            return [styled.line(" ", (styled.shorten(self._remark, width - 2), styled.BOLD))]
        return [self.draw_keys(width)]

    def _draw_too_small(self, width: int, _: int) -> list[Line]:
        text = f"step {self.player.state.step}. Too small; 80x24 shows all. q quits."
        return styled.wrap(text, width, indent="")

    # Keys

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Called before each key's action, which ends any remark in the footer."""
        if self._remark:
            self.remark("")
        return True

    async def open(self, screen: Screen[None]) -> None:
        self.player.pause()
        self.redraw("keys")
        await self.app.push_screen(screen)

    def action_view(self) -> None:
        self.large_plot = not self.large_plot
        self.on_resize()
        self.redraw("keys", "plot")

    def action_layer(self, name: str) -> None:
        problem = self.moved.problem
        if not self.large_plot:
            self.remark("The digits choose the layers of the large plot; v opens it.")
        elif name not in possible_layers(problem):
            self.remark(f"The layer {name} needs {LAYERS[name]}.")
        else:
            self._large_choice = self._large_choice.toggled(name, problem)
            self.on_resize()
            self.redraw("plot", "layers")

    def action_zoom(self, notches: int) -> None:
        focus = self.current()
        self.plotter.zoom(notches, focus.row if focus else None)
        self.redraw("plot")

    def action_columns(self, count: int) -> None:
        self.table.scroll_columns(count)

    def action_braille(self) -> None:
        if not self.app.charset.braille:
            self.remark("Braille needs a UTF-8 terminal; if this is one, start with --no-ascii.")
            return
        self.plotter.braille = not self.plotter.braille
        self.redraw("plot", "update", "hidden")


VIEW_KEYS: Sequence[Key] = (
    Key("v", "view", "Large plot, or back"),
    pair("z", "Z", "zoom", "Zoom in, out"),
    Key("b", "braille", "Braille lines, or back"),
    pair("l", "h", "columns", "Wide trace: right, left"),
)
