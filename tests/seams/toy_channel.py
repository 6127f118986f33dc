"""Pigeon post: a third channel, made by the recipe in docs/architecture.md. Its loft is a folder."""

import json
from functools import partial
from pathlib import Path

from flask import request

from service.channels.base import Arrival, Fate, Incoming, Outcome
from service.channels.channel import Channel, Poller
from service.channels.findings import ok
from service.settings import Settings
from templates import layout

WORDS = {"channel.pigeon.place": "loft", "channel.pigeon.way": "by pigeon"}


class PigeonSettings(Settings):
    loft: Path | None = None


class Loft:
    """Its sender and its poller."""

    def __init__(self, settings, inbox=None):
        self._folder, self._inbox = settings.loft, inbox

    def poll(self):
        for note in sorted(self._folder.glob("*.in")):
            sender, _, text = note.read_text().partition("\n")
            self._inbox.receive(Arrival("pigeon", note.name, sender, text.encode()))
            note.unlink()

    def close(self):
        """It holds nothing open."""


class Flight:
    def __init__(self, settings):
        self._folder = settings.loft

    async def send(self, message):
        carried = {"to": message.to, "text": layout.text(message.letter), "files": [one.name for one in message.files]}
        draft = self._folder / "draft"
        draft.write_text(json.dumps(carried))
        draft.rename(self._folder / f"{message.id:06}.out")
        return Outcome(Fate.SENT)

    async def largest(self):
        return Pigeon.largest_message

    async def close(self):
        """It holds nothing open."""


class Pigeon(Channel):
    key = "pigeon"
    setting = "loft"
    via_words = ("pigeon",)
    needs_proof = False
    carries_files = True

    def read(self, arrival, records):
        return Incoming(self.whole_text(arrival), proven=True)

    def sender(self, settings):
        return Flight(settings)

    def per_second(self, settings):
        return 1000

    def add_routes(self, hooks, settings, inbox):
        @hooks.post("/pigeon")
        def landed():
            inbox.receive_now(
                Arrival(self.key, request.form["ring"], request.form["from"], request.form["text"].encode())
            )
            return "", 204

    def pollers(self, settings):
        yield Poller("loft", 0.05, "Loft looked in", "The loft has not been looked in", partial(Loft, settings))

    def checks(self, settings, prober):
        yield "Loft", partial(ok, "The loft is open.")
