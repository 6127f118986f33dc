"""How well remarks are told from story, on model-written sentences that the classifier was not fitted to."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import grammar
from service.conversation import phrases
from service.conversation.remarks import classifier, enquiry, sorting
from service.conversation.remarks.pieces import Scene
from service.games import GAMES
from templates import glossary, wording
from tests.remarks import examples


def sort(text):
    return sorting.sort(Scene("dark-diaries"), text)


def share(results):
    results = list(results)
    return sum(results) / len(results)


def test_the_weights_were_fitted_to_these_examples():
    assert classifier.weights().fitted_to == examples.fingerprint(examples.with_features(examples.read()))


def test_nothing_that_is_held_out_is_an_example():
    fitted = {phrases.words(text) for _, text in examples.read()}
    assert [text for _, text in examples.held_out() if phrases.words(text) in fitted] == []


def test_story_stays_on_the_page():
    assert share(sort(text).story == text for kind, text in examples.held_out() if kind == "story") > 0.985


def test_whole_entries_stay_whole():
    lines = (examples.HERE / "stories.txt").read_text("utf-8").splitlines()
    assert share(sort(text).story == text for text in (line.replace("\\n", "\n") for line in lines)) > 0.99


def test_remarks_are_answered_as_what_they_are():
    found = [(kind, sort(text).enquiries) for kind, text in examples.held_out() if kind not in ("story", "chat")]
    assert share(bool(asked) for _, asked in found) > 0.88
    assert share(asked[0].kind == kind for kind, asked in found if asked) > 0.9


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_has_an_answer(game):
    kinds = {kind for kind, _ in examples.read()} - {examples.STORY, enquiry.CHAT, enquiry.LOST}
    explained = {kind for kind, word in phrases.data()["explained_by"].items() if glossary.exact(game, word)}
    assert {kind for kind in kinds - explained if f"help.remark.{kind}" not in wording.phrases()} == set()


PIECES = ("The gate was open", "what is a joker", "thanks", "btw", "7H", ". ", "? ", ", ", " ", "\n", "😭 ", '"', "İ")


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join).map(grammar.tidy))
def test_every_word_is_either_story_or_a_remark(text):
    found = sort(text)
    assert sorted("".join((found.story + found.remarks).split())) == sorted("".join(text.split()))
