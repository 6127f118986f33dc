"""What the classifier is fitted to and measured on: sentences by kind, and whole messages with their remarks marked."""

import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from service.conversation.remarks.scene import Mood

HERE = Path(__file__).parent
STORY = "story"
MOODS = {
    "P": Mood.WRITING,
    "Q": Mood.ANSWERING,
    "O": Mood.OFFERED,
    "D": Mood.DONE,
    "T": Mood.TALKING,
    "S": Mood.SETTING_UP,
}
_REMARK = re.compile(r"\{(\w+)\|([^{}]*)\}")


class Message(NamedTuple):
    mood: Mood
    parts: list[tuple[str, str]]
    """Each is a kind, and its words."""

    @property
    def text(self):
        return "".join(words for _, words in self.parts)


def _lines(path):
    return path.read_text("utf-8").splitlines()


def sentences():
    return [(path.stem, line) for path in sorted((HERE / "kinds").glob("*.txt")) for line in _lines(path)]


def messages_in(path):
    return [_message(line) for line in _lines(path)]


def _message(line):
    mood, marked = line.split("\t")
    split = [STORY, *_REMARK.sub(rf"\0\1\0\2\0{STORY}\0", marked.replace("\\n", "\n")).split("\0")]
    return Message(MOODS[mood], [part for part in zip(split[::2], split[1::2], strict=True) if part[1]])


def messages():
    return [message for path in sorted((HERE / "messages").glob("*.tsv")) for message in messages_in(path)]


def held_out():
    return [tuple(line.split("\t")) for line in _lines(HERE / "held_out.tsv")]


def entries():
    return [line.replace("\\n", "\n") for line in _lines(HERE / "stories.txt")]


def fingerprint():
    return sha256(repr([sentences(), [(one.mood.value, one.parts) for one in messages()]]).encode()).hexdigest()[:16]
