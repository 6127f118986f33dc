import pytest

from engine import cast, noticing
from engine.cast import Member
from templates import naming


@pytest.mark.parametrize(
    ("story", "line"),
    [
        (
            "Work was fine. Mr. Okafor sat on the stairs with his shoes off.",
            "Mr. Okafor sat on the stairs with his shoes off.",
        ),
        ("tired\nsomeone left oranges on my mat again", "someone left oranges on my mat again"),
        ("Paid £3.50 for a cake with nobody's name on it! Meh.", "Paid £3.50 for a cake with nobody's name on it!"),
        ("今天还好。电梯里有橘子的味道，可是没有人。", "电梯里有橘子的味道，可是没有人。"),
    ],
)
def test_the_line_worth_quoting(story, line):
    worth, found = noticing.best_line(story)
    assert (found, worth >= noticing.WORTH_QUOTING) == (line, True)


@pytest.mark.parametrize(
    "story",
    [
        "Work was fine.",
        "AUTO",
        "Nothing much happened today, really tired, early night.",
        "ok day. rain.",
        "Look at https://example.org/strange/empty/door tonight.",
        "Some nights nobody knows how much I want to die.",
        "word " * 100,
        "",
    ],
)
def test_what_is_never_quoted(story):
    assert noticing.best_line(story)[0] < noticing.WORTH_QUOTING


@pytest.mark.parametrize(
    ("story", "names"),
    [
        ("Lunch with Priya in Leeds on Tuesday.", ["Priya"]),
        ("Ada hung up on me. Rain all day.", ["Ada"]),
        ("Almost texted Jen. Finally rang the bank. Never told a soul.", ["Jen"]),
        ("Mr Okafor sat down. Told Dr. Lind about Zoë's cough.", ["Mr Okafor", "Dr. Lind", "Zoë"]),
        ('She said "Nothing is wrong". Went to Tesco.', []),
    ],
)
def test_names(story, names):
    assert noticing.names(story, frozenset()) == names


@pytest.mark.parametrize(
    ("story", "is_gone"),
    [
        ("Ada died last night.", True),
        ("ada, my landlady, has been found dead", True),
        ("Ada's funeral is on Friday", True),
        ("Ada is missing.", True),
        ("Ada's phone died.", False),
        ("Ada was dead tired.", False),
        ("Ada has gone to Leeds.", False),
        ("Ada is missing her cat.", False),
        ("Ada killed a wasp.", False),
    ],
)
def test_a_death_is_noticed_only_in_so_many_words(story, is_gone):
    assert noticing.reads_as_gone(story, Member("person", "Ada")) == is_gone


def test_prose_leaves_out_commands_and_keeps_what_only_looks_like_them():
    kept = "Gone: all the milk\nPerson: the man from the bus who keeps looking at me like he knows\nDread: I know it"
    story = f"I knocked.\n\nperson: Ada, my landlady\n\nOBJECT: key\nDREAD: the hum\n{kept}"
    assert cast.prose(story, (Member("person", "Ada"),), "the hum") == f"I knocked.\n\n{kept}"


@pytest.mark.parametrize(
    ("kind", "typed", "spoken"),
    [
        ("person", "My mother", "your mother"),
        ("person", "Mum", "Mum"),
        ("person", "An Li", "An Li"),
        ("object", "Brass key", "the brass key"),
        ("object", "a brass key", "the brass key"),
        ("object", "Dad's watch", "Dad's watch"),
        ("object", "Volvo", "the Volvo"),
        ("object", "watering can", "the watering can"),
        ("ability", "Mending clocks", "mending clocks"),
        ("ability", "French", "French"),
        ("dread", "The thing that is in my walls", "the thing that is in your walls"),
        ("dread", "nobody has a shadow", '"nobody has a shadow"'),
    ],
)
def test_a_name_in_the_middle_of_a_question(kind, typed, spoken):
    assert naming.spoken(kind, typed) == spoken
