"""What all screens but the main one share."""

from collections.abc import Sequence

from rich.style import Style
from textual.app import ComposeResult
from textual.screen import ModalScreen

from tui.drawing import styled
from tui.drawing.styled import Line, Part
from tui.terminal.keys import Key, bindings, hints
from tui.widgets.panel import Panel

FRAME = Style(color="bright_blue")


class OnePanel(ModalScreen[None], inherit_bindings=False):
    """One panel, drawn afresh from the screen's own fields."""

    KEYS: Sequence[Key] = ()
    AUTO_FOCUS = ""

    def __init_subclass__(cls) -> None:
        cls.BINDINGS = bindings(cls.KEYS)
        super().__init_subclass__(inherit_bindings=False)

    def __init__(self) -> None:
        super().__init__()
        self.panel = Panel(self.draw, id="whole")

    def compose(self) -> ComposeResult:
        yield self.panel

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def key_hints(self) -> list[tuple[str, str]]:
        return hints(self.KEYS)

    def redraw(self) -> None:
        self.panel.redraw()

    def action_close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()


class Dialog(OnePanel):
    """A box over the screen below, as tall as its content."""

    WIDTH = 80

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = title

    def content(self, width: int, room: int) -> list[Line]:
        """At most `room` lines."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        width, height = self.app.size
        self.panel.styles.width = width = min(self.WIDTH, width)
        self.panel.styles.height = 2 + len(self.content(max(1, width - 3), max(1, height - 2)))
        self.panel.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        inner, room = max(1, width - 2), max(0, height - 2)

        def edge(left: str, middle: Part, right: str) -> Line:
            rule = styled.fit(styled.line(("─", FRAME), middle, ("─" * inner, FRAME)), inner)
            return styled.line((left, FRAME), rule, (right, FRAME))

        body = self.content(max(1, inner - 1), max(1, self.app.size.height - 2))
        rows = [styled.fit(row, inner) for row in styled.padded(body, room)[:room]]
        return [
            edge("╭", (f" {self._heading} ", styled.KEY), "╮"),
            *(styled.line(("│", FRAME), row, ("│", FRAME)) for row in rows),
            edge("╰", styled.key_hints(self.key_hints(), inner - 3), "╯"),
        ]
