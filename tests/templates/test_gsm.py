import pytest

from templates import gsm


@pytest.mark.parametrize(
    ("text", "segments"),
    [
        ("", 1),
        ("a" * 160, 1),
        ("a" * 161, 2),
        ("a" * 306, 2),
        ("a" * 158 + "€", 1),
        ("a" * 151 + "€" + "a" * 153, 2),
        ("a" * 152 + "€" + "a" * 152, 3),
        ("[" * 153, 3),
        ("ж" * 70, 1),
        ("ж" * 134, 2),
        ("ж" * 65 + "🎉" + "ж" * 67, 2),
        ("ж" * 66 + "🎉" + "ж" * 66, 3),
        ("🎉" * 35, 1),
        ("🎉" * 67, 3),
    ],
    ids=range(14),
)
def test_a_pair_is_never_split_between_segments(text, segments):
    assert gsm.segments(text) == segments


@pytest.mark.parametrize(
    ("typed", "texted"),
    [
        ("It knocked 😭 twice", "It knocked twice"),
        ("It knocked 😭 😭.", "It knocked."),
        ("Zoë😭knocked 👍🏽again", "Zoe knocked again"),
        ("❤️ One\n👨‍👩‍👧 Two 🕯️", "One\nTwo"),
        ("Q♠ © 10:30: go", "Q:spades: (C) 10:30: go"),
        ("😭", ":sob:"),
    ],
)
def test_an_emoji_is_left_out_unless_it_is_all_there_is(typed, texted):
    assert gsm.transliterate(typed) == texted
