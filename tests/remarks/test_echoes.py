"""Sentences that take up one of our own questions."""

import pytest

from service.conversation.remarks import sorting
from service.conversation.remarks.scene import Scene

SCENE = Scene("dark-diaries", asked=("Where is the scar, and how will you hide it?",))


@pytest.mark.parametrize("text", ["wait what scar", "no i was asking u lol. what scar??"])
def test_puzzling_over_a_word_of_it_is_answered(text):
    found = sorting.sort(SCENE, text)
    assert (found.story, [one.kind for one in found.enquiries]) == ("", ["question"])


@pytest.mark.parametrize(
    "text", ["What scar? It has healed over, and there is only a small door there now.", "The scar is on my wrist"]
)
def test_an_answer_to_it_is_story(text):
    assert sorting.sort(SCENE, text).story.endswith(text[-20:])
