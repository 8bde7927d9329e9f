"""A screen that is driven by a player, whose events reach it as messages."""

import asyncio

from textual.message import Message
from textual.screen import Screen

from engine.playback.events import Event
from engine.playback.player import Player
from tui.terminal.base import start_job


class Training(Message, bubble=False):
    def __init__(self, event: Event) -> None:
        super().__init__()
        self.event = event
        self.taken = asyncio.Event()


class Listener(Screen[None], inherit_bindings=False):
    player: Player

    def show(self, event: Event) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        start_job(self, self._relay)

    def on_unmount(self) -> None:
        self.player.close()

    async def _relay(self) -> None:
        async for event in self.player.events():
            message = Training(event)
            self.post_message(message)
            await message.taken.wait()  # one at a time, so that no queue can build up

    def on_training(self, message: Training) -> None:
        message.taken.set()
        if message.event.problem is self.player.problem:  # else other data has overtaken it
            self.show(message.event)
