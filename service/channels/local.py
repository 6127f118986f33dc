"""The channels with no provider, whose writer is at our own page or keyboard."""

from service.channels.base import Arrival, Decoded, Incoming, Records
from service.channels.channel import Channel


class Local(Channel):
    needs_proof = False

    def __init__(self, key: str) -> None:
        self.key = key

    def read(self, arrival: Arrival, records: Records) -> Decoded:
        return Incoming(self.whole_text(arrival), proven=True)


class Terminal(Local):
    carries_files = True
    shows_documents = True


WEB = Local("web")
"""Its answers are shown on the page that asked, and never sent."""
TERMINAL = Terminal("terminal")
