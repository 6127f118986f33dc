import re
from pathlib import Path

import pytest
from jinja2 import Environment

from templates import gsm, wording

ROOT = Path(__file__).parents[2]
NAMED = re.compile(r"""\b(?:event|Event|Refusal|phrase|say|note|_tell)\(\s*"([\w.-]+)"\s*[,)]""")


def test_every_kind_that_the_source_names_has_words():
    sources = (path for package in ("engine", "service", "templates") for path in (ROOT / package).rglob("*.py"))
    named = {kind for path in sources for kind in NAMED.findall(path.read_text("utf-8"))}
    told_by_a_view = {"played", "dealt"}
    assert len(named) > 100
    assert not named - wording.phrases().keys() - told_by_a_view


def test_every_phrase_parses():
    for long, brief in wording.phrases().values():
        assert Environment().parse(long)
        assert Environment().parse(brief)


@pytest.mark.parametrize(
    ("text", "count"),
    [("a" * 160, 1), ("a" * 161, 2), ("a" * 306, 2), ("a" * 307, 3), ("€" * 81, 2), ("ç" * 70, 1), ("🙂" * 36, 2)],
)
def test_segments(text, count):
    assert gsm.segments(text) == count


def test_transliteration_keeps_what_the_alphabet_has():
    assert gsm.transliterate("Zoë “Müller” — Ame\u0301lie’s `Łódź`…") == "Zoe \"Müller\" - Amélie's 'Lodz'..."
