"""Dialogs that are only read. Help is made from the real bindings."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from tui.dialogs.dialog import Dialog
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.terminal.keys import QUIT, Key


class Reader(Dialog):
    KEYS = (
        Key("j,down", "scroll(1)"),
        Key("k,up", "scroll(-1)"),
        Key("pagedown,space", "scroll(15)"),
        Key("pageup", "scroll(-15)"),
        Key("escape,enter,?,f1,w", "close", hint=("Esc", "close")),
        QUIT,
    )

    def __init__(self, title: str, text: Callable[[int], list[Line]]) -> None:
        super().__init__(title)
        self._text, self._top, self._hidden = cache(text), 0, 0

    def replace_text(self, text: Callable[[int], list[Line]]) -> None:
        self._text = cache(text)
        self.redraw()

    def content(self, width: int, room: int) -> list[Line]:
        lines = self._text(width)
        self._hidden = max(0, len(lines) - room)
        self._top = max(0, min(self._top, self._hidden))
        return lines[self._top : self._top + room]

    def key_hints(self) -> list[tuple[str, str]]:
        return [("j/k", "scroll"), *super().key_hints()] if self._hidden else super().key_hints()

    def action_scroll(self, lines: int) -> None:
        self._top += lines
        self.redraw()


LEGEND = {
    "Trace": "A row holds the weights before its step; ! is a correction.",
    "Flags": "A pattern passes if it needs no correction in this epoch.",
    "Plot": "[ ] is this step's pattern; dots, the line before. Red is wrong.",
    "Layers": "In the large plot, 1 to 6 add or remove a layer, such as the margin.",
}


def _key_column(groups: Sequence[tuple[str, Sequence[Key]]]) -> list[Line]:
    width = max((len(key.spelled) for _, keys in groups for key in keys if key.help), default=0)
    lines: list[Line] = []
    for title, keys in groups:
        lines.append(styled.line((f" {title}", styled.BOLD)))
        lines += [
            styled.line((f"  {k.spelled:{width}}  ", styled.KEY), k.help) for k in keys if k.help
        ]
    return lines


def help_dialog(keys: Mapping[str, Sequence[Key]], with_legend: bool = False) -> Reader:
    def text(width: int) -> list[Line]:
        groups, half = [*keys.items()], len(keys) // 2
        lines, left, right = map(_key_column, (groups, groups[:half], groups[half:]))
        split = max(map(styled.length, left), default=width) + 1
        if split + max(map(styled.length, right)) <= width:
            lines = styled.side_by_side(left, right, split)
        if with_legend:
            lines.append([])
            for name, meaning in LEGEND.items():
                first, *rest = styled.wrap(meaning, width, indent=" " * 8)
                lines += [styled.line((f" {name:7}", styled.BOLD), first[1:]), *rest]
        return lines

    return Reader("Help", text)
