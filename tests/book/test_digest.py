"""The digest, its question, and the book's title and chapters, as a player meets them."""

from io import BytesIO

import pytest
from PIL import Image

from service.book import export, mentions
from service.book.model import CastEntry
from service.channels.mail.channel import MAIL
from tests.book.support import files_of, grain, markdown_book, parsed, paste
from tests.room import QUIET

ANSWER = "The hour on the roof."


def a_week(room, mara, stories=("The gate was open.",)):
    """From Monday to Sunday's digest, which is returned."""
    for day in range(6):
        if day < len(stories):
            mara.say(f"{'QS 7H' if day == 0 else 'AS JH'}\n{stories[day]}")
        room.tomorrow(QUIET)
    return next(
        message for message in reversed(mara.received) if "week" in message.get("subject", "") + message["text"][:10]
    )


def test_a_digest_says_what_changed_and_who_has_gone_quiet(room):
    mara = room.mailbox().join()
    digest = a_week(room, mara, ("Tomas came by.\nPERSON: Tomas Vey", "Rain."))
    assert "Connections wore down to 4 for now. Possessions rose from 2 to 3." in digest["text"]
    assert "PERSON:" not in digest["text"]
    assert "quiet" not in digest["text"]
    attached = files_of(digest)["mara-2031-03-02-to-2031-03-08.md"].decode()
    assert attached.endswith("- **Tomas Vey** (person)\n")
    assert digest["text"].startswith(attached)

    mara.say("AS JH")
    room.tomorrow("JK AS JH")
    mara.say("AS JH\nAutomatic doors, and nobody.")
    for _ in range(6):
        room.tomorrow(QUIET)
    second = mara.received[-2]["text"]
    assert "On Monday, Mara was Strained." in second
    assert "Tomas Vey has gone quiet" in second
    assert "**Where has Tomas Vey been these last few days?**" in second
    assert not {"positive", "negative"} & set(second.split())


@pytest.mark.parametrize(
    ("kind", "name", "story", "is_named"),
    [
        ("person", "Ada", "ada's door", True),
        ("person", "Ada", "in canada, adam", False),
        ("person", "Mrs Okafor", "mrs hall", False),
        ("object", "my father's watch", "the watch stopped", True),
        ("object", "the key to the roof", "on the roof", False),
        ("person", "美咲", "今日は美咲が来た", True),
    ],
)
def test_the_cast_are_known_by_the_words_that_people_use(kind, name, story, is_named):
    assert mentions.names(story, CastEntry(kind, name, "", False)) is is_named


def test_a_digest_shows_its_photos_and_a_reply_does_not_paste_them_again(room):
    mara = room.mailbox().join()
    mara.say("", files=[("new.jpg", "image/jpeg", grain(1))])
    paste(mara, grain(2))
    digest = a_week(room, mara)
    shown = [part for part in parsed(digest).walk() if part["Content-ID"]]
    html = parsed(digest).get_body(("html",)).get_content()
    assert [Image.open(BytesIO(part.get_content())).size for part in shown] == [(640, 480)] * 2
    for part in shown:
        assert f'src="cid:{part["Content-ID"][1:-1]}"' in html
        assert f"]({part.get_filename()})" in digest["text"]

    mara.say("Yes.", to=digest, files=[("image001.jpg", "image/jpeg", shown[0].get_content())])
    assert (mara.page["story"], mara.page["photos"]) == ("Yes.", [])


def test_a_reply_to_the_digest_opens_that_weeks_chapter(room):
    mara = room.mailbox().join()
    digest = a_week(room, mara)
    quoted = "".join(f"> {line}\n" for line in digest["text"].splitlines())
    assert "chapter for the week of 3 Mar" in mara.say(f"{ANSWER}\n\n{quoted}", to=digest)
    assert "chapter" not in mara.say("Today it rained.", to=digest)
    assert mara.page["story"] == f"{ANSWER}\n\nToday it rained."

    book = markdown_book(mara)
    question = mara.diary["pages"][0]["week"]["question"]
    assert f"**{question}**" in digest["text"]
    assert f"## Week one · 3 March 2031\n\n*{question}*\n\n{ANSWER}\n\n### Day 1" in book
    assert book.count(ANSWER) == 1
    assert book.index("Week two") < book.index("Today it rained.")


def test_an_answer_that_is_struck_leaves_the_book(room):
    mara = room.mailbox().join()
    mara.say(ANSWER, to=a_week(room, mara))
    mara.say("STRIKE")
    assert ANSWER not in markdown_book(mara)


def test_a_play_sent_in_reply_to_the_digest_is_only_a_play(room):
    mara = room.mailbox().join()
    mara.say("AS JH Sunday lunch.", to=a_week(room, mara))
    assert [page["week"] for page in mara.diary["pages"]] == [None, None]


@pytest.mark.parametrize("typed", [f"WEEK: {ANSWER}", f"week:{ANSWER}", f"Week: {ANSWER}\n\nAnd the rain."])
def test_week_answers_it_by_any_channel(room, typed):
    mara = room.phone().join()
    a_week(room, mara)
    assert "chapter for the week of 3 Mar" in mara.say(typed)
    assert ANSWER in mara.diary["pages"][0]["week"]["answer"]


def test_week_with_nothing_to_look_back_on(room):
    assert "no week" in room.phone().join().say("WEEK: quiet")


def test_a_title_names_the_book_and_its_files(room):
    mara = room.mailbox().join()
    assert '"The Ninth Floor"' in mara.say("Title: “The Ninth Floor”")
    assert "keeps its name" in mara.say("TITLE: " + "long " * 20)
    assert mara.diary["title"] == "The Ninth Floor"
    assert markdown_book(mara).startswith("# The Ninth Floor\n\n*The diary of Mara · ")
    assert list(files_of(mara.received[-1])) == ["the-ninth-floor.md"]


def test_a_book_keeps_its_ending_for_the_end(room):
    mara = room.mailbox().join("JK QS 7H")
    mara.say("QS 7H Ada waved. It rained.\nPERSON: Ada, my landlady")
    room.tomorrow("JK AS 2D")
    mara.say("The door.")
    room.tomorrow()
    book = files_of(mara.received[-1])["the-diary-of-mara.md"].decode()
    opening, _, rest = book.partition("The final page")
    assert "Shattered" not in opening
    assert "- **Class:** Working\n- **Capital:** Minority Independence\n\n" in opening
    assert "- **Ada** (my landlady) Still there at the end. Last named on Day 1. “Ada waved.”" in rest


@pytest.mark.parametrize("form", ["md", "json", "html"])
def test_words_that_were_refused_are_in_the_download_of_their_diary(room, form):
    mara = room.mailbox().join()
    mara.say("Too much. " * 10_001)
    with room.context.read() as work:
        out = BytesIO()
        export.write(work, work.player(1), form, out, diary_id=1)
    assert out.getvalue().count(b"Too much.") == 10_001


def test_a_channel_that_shows_no_documents_gets_the_digest_as_a_file(room, monkeypatch):
    monkeypatch.setattr(MAIL, "shows_documents", False)
    mara = room.mailbox().join()
    digest = a_week(room, mara)
    assert "The gate" not in digest["text"]
    assert b"The gate was open." in files_of(digest)["mara-2031-03-02-to-2031-03-08.md"]
    assert "chapter" in mara.say(ANSWER, to=digest)
