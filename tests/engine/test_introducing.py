"""Names, as people give them. All are model-written."""

import pytest

from engine import cast, introducing
from engine.cast import Member


@pytest.mark.parametrize(
    ("kind", "typed", "parts"),
    [
        ("person", "Carol. thats my wife", "Carol|my wife|"),
        ("person", "Carol thats my wife", "Carol|my wife|"),
        ("person", "Carol. My wife.", "Carol|My wife.|"),
        ("person", "Rick, he's the other mechanic", "Rick|the other mechanic|"),
        ("person", "Jo who is my landlady", "Jo|my landlady|"),
        ("person", "my sister Deb", "Deb|my sister|"),
        ("person", "My sister, Deb", "Deb|My sister|"),
        ("person", "my dog biscut. he just lays on my feet", "biscut|my dog|he just lays on my feet"),
        ("person", "my neighbour Mrs. Okafor", "Mrs. Okafor|my neighbour|"),
        ("person", "Dr. J. Patel, my boss", "Dr. J. Patel|my boss|"),
        ("person", "Helen, my wife. she lives here", "Helen|my wife|she lives here"),
        ("person", "my friend from Leeds", "my friend from Leeds||"),
        ("person", "my sister in law", "my sister in law||"),
        ("person", "my best friend", "my best friend||"),
        ("person", "the man who is upstairs", "the man who is upstairs||"),
        ("object", "Don's cardigan. It smells of sawdust.", "Don's cardigan||It smells of sawdust."),
        ("object", "my porch when everybody is asleep", "my porch|when everybody is asleep|"),
        ("object", "my .22 rifle", "my .22 rifle||"),
        ("ability", "im good at calming scared animals", "calming scared animals||"),
        ("ability", "I can bake bread", "baking bread||"),
        ("ability", "i can spot a liar", "spotting a liar||"),
        ("ability", "i can tie any knot", "tying any knot||"),
        (
            "ability",
            "i can tell whos sneakin in food just by how they walk",
            "telling whos sneakin in food|just by how they walk|",
        ),
    ],
)
def test_name_description_and_story(kind, typed, parts):
    one = introducing.read(kind, typed)
    assert f"{one.name}|{one.about}|{one.story}" == parts


def test_further_sentences_print_as_prose():
    assert cast.prose("Rain.\nOBJECT: the key. It is warm.\nBed.") == "Rain.\nIt is warm.\nBed."


@pytest.mark.parametrize("name", ["Carol. thats my wife", "my sister Deb", "Deb"])
def test_a_stored_name_is_found_as_it_was_typed(name):
    members = (Member("person", name),)
    typed = "my sister Deb" if name == "Deb" else name
    assert cast.forget(members, typed)[0] == ()
    assert [one.name for one in cast.add(members, "person", typed, 5)[0]] == [name]
    assert cast.mark_gone(members, typed, ())[0][0].gone
