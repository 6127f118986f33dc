"""The sentences that the classifier is fitted to: a file in `kinds/` for each kind, with one a line."""

from collections import Counter
from hashlib import sha256
from pathlib import Path

from service.conversation.remarks import classifier

HERE = Path(__file__).parent
STORY = "story"


def read():
    paths = sorted((HERE / "kinds").glob("*.txt"))
    return [(path.stem, line) for path in paths for line in path.read_text("utf-8").splitlines()]


def held_out():
    return [tuple(line.split("\t")) for line in (HERE / "held_out.tsv").read_text("utf-8").splitlines()]


def uses(examples):
    return Counter(word for kind, text in examples if kind != STORY for word in set(classifier.tokens(text)))


def with_features(examples):
    counts = uses(examples)
    return [(kind, classifier.features(text, counts, own_uses=kind != STORY)) for kind, text in examples]


def fingerprint(featured):
    """It changes with the examples, and with how their features are made."""
    return sha256(repr([(kind, sorted(features)) for kind, features in featured]).encode()).hexdigest()[:16]
