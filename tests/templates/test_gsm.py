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
