"""How well remarks are told from story, on model-written sentences that the classifier was not fitted to."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import grammar
from service.conversation import phrases
from service.conversation.remarks import enquiry, network, sorting
from service.conversation.remarks.classifier import NO, YES
from service.conversation.remarks.scene import Scene
from service.games import GAMES
from templates import glossary, wording
from tests.remarks import examples, measure


def sort(text):
    return sorting.sort(Scene("dark-diaries"), text)


def test_the_weights_were_fitted_to_these_examples():
    assert network.load().fitted_to == examples.fingerprint()


def test_nothing_that_is_held_out_is_an_example():
    fitted = {phrases.words(text) for _, text in examples.sentences()}
    assert [text for _, text in examples.held_out() if phrases.words(text) in fitted] == []


@pytest.mark.parametrize(
    ("sample", "most"), [(measure.sentences, 0.015), (measure.entries, 0.01), (measure.messages, 0.025)]
)
def test_story_stays_on_the_page(sample, most):
    found = measure.counts(sample())
    assert found["story left off"] < most * found["with story"]


@pytest.mark.parametrize(("sample", "most"), [(measure.sentences, 0.05), (measure.messages, 0.15)])
def test_remarks_are_answered_as_what_they_are(sample, most):
    found = measure.counts(sample())
    assert found["unanswered"] < most * found["with a question or request"]
    assert found["taken for another kind"] < 0.1 * found["with a question or request"]


def test_a_yes_is_taken_or_asked_again_and_never_imagined():
    found = measure.answers()
    meant = sum(count for (kind, _), count in found.items() if kind == YES)
    assert found[YES, YES] > 0.5 * meant
    assert found[YES, ""] < 0.1 * meant
    assert found[NO, YES] + found["", YES] + found[YES, NO] == 0


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_has_an_answer(game):
    kinds = {kind for kind, _ in examples.sentences()} - {examples.STORY, enquiry.CHAT, enquiry.LOST, "cast", YES, NO}
    explained = {kind for kind, word in phrases.data()["explained_by"].items() if glossary.exact(game, word)}
    assert {kind for kind in kinds - explained if f"help.remark.{kind}" not in wording.phrases()} == set()


PIECES = ("The gate was open", "what is a joker", "thanks", "btw", "7H", ". ", "? ", ", ", " ", "\n", "😭 ", '"', "İ")


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join).map(grammar.tidy))
def test_every_word_is_either_story_or_a_remark(text):
    found = sort(text)
    assert sorted("".join((found.story + found.remarks).split())) == sorted("".join(text.split()))


def test_every_list_that_a_pattern_names_is_put_in_its_place():
    lists = [(name, key) for name, table in phrases.data().items() for key in table if isinstance(table[key], list)]
    assert [one for one in lists if re.search(r"(?<!P)<[\w ]+>", phrases.any_of(*one))] == []
