import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from templates.markup import escape, escape_line, paragraphs, to_html

READERS = {
    "ours": to_html,
    "Python-Markdown": lambda text: markdown.markdown(text, extensions=["tables", "fenced_code"]),
    "CommonMark": MarkdownIt().enable(["table", "strikethrough"]).render,
}
PIECES = [*"\\`*_[]()<>#+-=|:~$%^&;!.@/ \n\taé1\u3000", "  ", "\n\n", "---", "1. ", "amp;", "<b>", "http://", "&#35"]
typed = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def body(html):
    return LexborHTMLParser(f"<body>{html}").body


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(typed)
def test_any_text_is_shown_as_typed(read, text):
    shown = body(read(escape(text)))
    assert {node.tag for node in shown.css("body *")} <= {"p", "br"}
    assert [paragraph.text().split("\n") for paragraph in shown.css("p")] == paragraphs(text)
    assert len(shown.css("br")) == sum(len(lines) - 1 for lines in paragraphs(text))


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(typed.filter(str.strip))
def test_one_line_is_shown_as_typed_in_headings_lists_and_cells(read, text):
    line = escape_line(text)
    shown = body(read(f"# {line}\n\n- {line}\n\n| a | b |\n|---|---|\n| {line} | **{line}** |"))
    assert [node.text() for node in shown.css("h1, li, td, td strong")] == [" ".join(text.split())] * 5


@pytest.mark.parametrize("text", ["It cost $5-$10 (20%), so I left!", "R&D <3 snake_case ~5 km, 2 * 3 = 6 | flat #4"])
def test_ordinary_writing_is_left_alone(text):
    assert escape(text) == text


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("so #blessed", r"so \#blessed"),
        ("1999. was", r"1999\. was"),
        ("[[x]]", r"\[\[x]]"),
        ("$x$", "$x&#36;"),
        ("%%x%%", "%&#37;x%&#37;"),
        ("==x==", "=&#61;x=&#61;"),
        ("http://a.test/b_c http://a.test/b_(c)", r"http://a.test/b_c http&#58;//a.test/b\_(c)"),
        ("see ^this", "see &#94;this"),
        ("a\r\n  b\0\x02\r\n \r\n\r\nc\ud800", "a  \n&nbsp;\xa0b\n\nc"),
    ],
)
def test_escapes(text, escaped):
    assert escape(text) == escaped


def test_html_links_and_images_stay_text_even_when_unescaped():
    text = "<script>x</script> [a](javascript:x) ![b](http://example.test/b) <http://example.test>\n\n[a]: /b"
    shown = body(to_html(text))
    assert [(node.tag, node.text()) for node in shown.css("body *")] == [("p", part) for part in text.split("\n\n")]


@pytest.mark.parametrize("piece", ["[a](", "`", "*a", "\\", "- ", "> ", "1. "])
def test_long_runs_of_markup_are_kept(piece):
    text = (piece * 5000).strip()
    assert body(to_html(escape(text))).text() == text
    assert len(body(to_html(text)).text()) > 2000
