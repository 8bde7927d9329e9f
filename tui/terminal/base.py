"""The base of the app: frames go through the painter and the link, and signals end it cleanly."""

import asyncio
import io
import os
import re
import signal
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterator
from threading import Timer
from time import monotonic
from typing import Any, Protocol, cast, runtime_checkable

import textual.screen
from rich.console import Console
from rich.segment import Segment, Segments
from rich.text import Text
from textual import constants, events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.driver import Driver
from textual.screen import Screen

from tui.terminal.charset import Charset
from tui.terminal.link import ASK, Link
from tui.terminal.painter import Painter, Piece

ESCAPE_DELAY = 0.04  # seconds of silence that tell Escape from the start of an arrow key
FRAME_GAP = 0.005  # seconds; at the usual 1/60, a reply that takes two frames waits between them
LAST_WORD = 1.5  # seconds that a signalled exit may spend on a terminal that does not read


@runtime_checkable
class TakesInput(Protocol):
    def take_input(self, key: str, text: str) -> bool:
        """Accept a key, or the text that was typed or pasted; or leave it to the bindings."""


def _driver() -> type[Driver] | None:
    if sys.platform == "win32":
        return None
    from tui.terminal import driver

    return driver.Driver


def _pieces(update: LayoutUpdate | ChopsUpdate) -> Iterator[Piece]:
    if isinstance(update, LayoutUpdate):
        for y, strips in enumerate(update.strips):
            yield 0, y, [segment for strip in strips for segment in strip]
    else:
        for y, start, stop in update.spans:
            for (x, strip), end in zip(update.chops[y].items(), update.chop_ends[y], strict=False):
                if strip is not None and x < stop and end > start:
                    yield x, y, strip


class TerminalApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
        Binding("ctrl+l", "repaint", priority=True),
    ]

    def __init__(self, charset: Charset) -> None:
        for stale in ("COLUMNS", "LINES"):
            os.environ.pop(stale, None)
        if "ESCDELAY" not in os.environ:
            constants.ESCAPE_DELAY = ESCAPE_DELAY  # type: ignore[misc]
        textual.screen.UPDATE_PERIOD = FRAME_GAP  # type: ignore[misc]
        super().__init__(ansi_color=True, driver_class=_driver())
        self.theme = "ansi-dark"  # only the terminal's own colours, so it suits light ones too
        self.charset = charset
        self._painter = Painter(charset)
        self._painted_size: object = None
        self._link = Link()
        self._retry: asyncio.TimerHandle | None = None

    def run_in_terminal(self, keep_work: Callable[[], None]) -> int:
        """Run to the end, and give the exit status. A signal calls `keep_work` first."""
        self._keep_work = keep_work
        sys.setswitchinterval(0.001)  # keys stay quick while a thread works on a proof or a file
        self.run(mouse=False)  # text stays selectable, and a cut line leaves no mouse mode on
        return self.return_code or 0

    def on_load(self) -> None:
        if not self.is_headless and sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self.leave, number)

    def leave(self, signal_number: int) -> None:
        self._keep_work()
        self.exit(return_code=128 + signal_number)
        last_resort = Timer(LAST_WORD, os._exit, [128 + signal_number])
        last_resort.daemon = True
        last_resort.start()

    def terminal_answered(self, when: float) -> None:
        self._link.answered(when)
        self._paint()

    def action_repaint(self) -> None:
        self._painted_size = None
        self.screen.refresh(layout=True)

    def screen_text(self) -> list[str]:
        strips = self.screen._compositor.render_strips()
        return [self.charset.translate(strip.text).rstrip() for strip in strips]

    def screen_svg(self) -> list[str]:
        console = Console(width=self.size.width, file=io.StringIO(), record=True)
        for strip in self.screen._compositor.render_strips():
            # Word by word, since some viewers drop the spaces that a piece of text starts with.
            segments = [
                Segment(word, style)
                for text, style, _ in strip
                for word in re.findall(" +|[^ ]+", self.charset.translate(text))
            ]
            console.print(Segments([*segments, Segment.line()]), end="")
        return console.export_svg(title=self.title).splitlines()

    async def on_event(self, event: events.Event) -> None:
        # Handled here and now, typed text cannot overtake the keys around it in a burst.
        if isinstance(event, events.Key | events.Paste) and self.screen_stack:
            if isinstance(event, events.Paste):
                key, text = "", event.text.strip("\r\n")
            else:
                key, text = event.key, (event.character or "") if event.is_printable else ""
            if isinstance(self.screen, TakesInput) and self.screen.take_input(key, text):
                return
        await super().on_event(event)
        if isinstance(event, events.Resize) and self.screen_stack:  # also sent after `fg`
            self.action_repaint()

    def _display(self, screen: Screen[Any], renderable: object) -> None:
        if self._batch_count or self.is_headless:
            return
        if isinstance(renderable, LayoutUpdate) and renderable.region.size != self._painted_size:
            if self._painted_size is None:
                self._send("")  # an empty frame measures the round trip
            self._painted_size = renderable.region.size
            self._painter.clear(*renderable.region.size)
        if isinstance(renderable, LayoutUpdate | ChopsUpdate):
            self._painter.update(_pieces(renderable))
            self._paint()

    def _paint(self) -> None:
        """Sends what has changed, as soon as the link has room for it."""
        if self._retry:
            self._retry.cancel()
        while self._painter.is_behind and self._running and not self._exit:
            if (wait := self._link.wait(monotonic())) > 0:
                self._retry = asyncio.get_running_loop().call_later(wait, self._paint)
                return
            if frame := self._painter.paint(self._link.slice_size):
                self._send(frame)

    def _send(self, frame: str) -> None:
        if self._driver and self._running and not self._closed:
            question = ASK if self._link.asks and sys.platform != "win32" else ""
            self._link.sent(len(frame.encode()), monotonic())
            self._driver.write(frame + question)

    def _fatal_error(self) -> None:
        """A plain traceback: Textual's own prints every local, which may be a million rows."""
        self._exit_renderables.append(Text(traceback.format_exc()))
        self._close_messages_no_wait()


def start_job(owner: DOMNode, work: Callable[[], Awaitable[None]], exclusive: bool = False) -> None:
    """`exclusive` cancels the owner's other jobs."""
    # A function, since a coroutine that is cancelled before it starts leaves a warning.
    owner.run_worker(cast("Any", work), exclusive=exclusive)
