"""Textual's driver, mended for SSH. Each workaround has a test that runs it in a real pty."""

import codecs
import os
import re
import select
import signal
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, Protocol

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from tui.terminal.charset import Charset
from tui.terminal.link import ASK, SILENCE

# Modes that the app does not need and that a cut connection would leave on (kitty keys, focus
# reports), and queries that some terminals print instead of answering.
UNWANTED = re.compile(r"\x1b\[(?:[<>]\d*u|\?1004[hl]|\?\d+\$p)")
ANSWER = re.compile(r"\x1b\[(?:1;1|(?!1;)\d+;\d+)R")  # the rest of row 1 is F3 with modifiers
HALF_ANSWER = re.compile(r"\x1b(\[[\d;]*)?\Z")
SEQUENCE = re.compile(r"\x1b(O[A-S]|\[([\d;]*[A-Z~u]|[\d;]*\Z))")
ESCAPE_KEY = "\x1b[27u"  # unlike a bare ESC, it cannot join the key after it
MAY_BE_KEYS = ("\x1b", "\x1b[")
ALERT = 0.3  # seconds after input in which a lone Escape may have to be told by the silence
LAST_ANSWER, FIRST_ANSWER = 1.2, 0.7  # seconds to wait on leaving, so that the shell gets none


class Host(Protocol):
    charset: Charset

    def leave(self, signal_number: int) -> None: ...

    def terminal_answered(self, when: float) -> None: ...


class _Output:
    """Standard output, where Textual would draw on stderr. A dead line takes all in silence."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding

    def write(self, text: str) -> None:
        data = text.encode(self._encoding, "replace")
        with suppress(OSError):
            while data:
                data = data[os.write(1, data) :]

    def flush(self) -> None:
        pass


class Driver(LinuxDriver):
    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(app, **options)
        self._host: Host = app
        self._file = _Output(app.charset.encoding)  # type: ignore[assignment]
        self._alarm, self._ring = os.pipe()
        self._asked = self._answers = 0
        self._first_asked = 0.0
        encoding = "utf-8" if app.charset.encoding == "ascii" else app.charset.encoding
        self._decode = codecs.getincrementaldecoder(encoding)("replace").decode
        self._held = ""  # what may be the start of an answer

    def write(self, data: str) -> None:
        if data.endswith(ASK):
            if not (self._key_thread and self._key_thread.is_alive()):  # nobody would take it
                data = data.removesuffix(ASK)
            else:
                self._asked, self._first_asked = self._asked + 1, self._first_asked or monotonic()
        super().write(UNWANTED.sub("", data))

    def _sigtstp_application(self, *_: object) -> None:
        """Textual sends SIGSTOP. The system drops SIGTSTP where no shell could resume us."""
        self.suspend_application_mode()
        self._must_signal_resume = True
        handlers = {n: signal.signal(n, signal.SIG_DFL) for n in (signal.SIGTSTP, signal.SIGCONT)}
        os.killpg(0, signal.SIGTSTP)  # with any script that started us, as the terminal would
        for number, handler in handlers.items():
            signal.signal(number, handler)
        self.resume_application_mode()

    def disable_input(self) -> None:
        if self._key_thread and self._key_thread.is_alive():
            os.write(self._ring, b"!")
        super().disable_input()

    def run_input_thread(self) -> None:
        """Sleeps until there is input, survives bytes that are not text, sees a hang-up."""
        parser, alert_until = XTermParser(), 0.0
        while True:
            patience = SILENCE if self._held in MAY_BE_KEYS else None
            timeout = 0.01 if monotonic() < alert_until else patience
            ready = select.select([self.fileno, self._alarm], [], [], timeout)[0]
            if self._alarm in ready:
                os.read(self._alarm, 1)
                self._take_last_answers()
                return
            text = self._read() if ready else ""
            if not ready and timeout == SILENCE:  # the answers are lost, so these were keys
                text, self._held, self._asked = ESCAPE_KEY + self._held[1:], "", self._answers
            if text is None:
                self._call(self._host.leave, signal.SIGHUP)
                return
            alert_until = monotonic() + ALERT if text else alert_until
            for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                self.process_message(message)

    def _call(self, function: Callable[[Any], None], argument: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(function, argument)

    def _read(self) -> str | None:
        """What was typed, without the terminal's answers. None if the line is dead."""
        data = b""
        with suppress(OSError):
            data = os.read(self.fileno, 4096)
        if not data:
            return None
        text = self._held + self._decode(data)
        if self._held in MAY_BE_KEYS and not SEQUENCE.match(text):
            text = ESCAPE_KEY + text[1:]
        *typed, last = ANSWER.split(text)
        self._answers += len(typed)
        for _ in typed:
            self._call(self._host.terminal_answered, monotonic())
        half = HALF_ANSWER.search(last) if self._answers < self._asked else None
        self._held = half[0] if half else ""
        never_answers = not self._answers and monotonic() > self._first_asked + FIRST_ANSWER
        if never_answers and self._held in MAY_BE_KEYS:  # Escape must not wait in vain
            self._held = ""
        return "".join([*typed, last.removesuffix(self._held)])

    def _take_last_answers(self) -> None:
        deadline = monotonic() + LAST_ANSWER
        while self._answers < self._asked:
            left = (deadline if self._answers else self._first_asked + FIRST_ANSWER) - monotonic()
            is_ready = left > 0 and select.select([self.fileno], [], [], left)[0]
            if not is_ready or self._read() is None:
                return
