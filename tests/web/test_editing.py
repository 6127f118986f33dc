"""Mending a story, and its earlier versions."""

import pytest

from tests.room import code_in
from tests.web.support import a_photo, opened, upload


def versions(page):
    return [page.reader.get(href) for href in page.follow("Edit").attributes(".entries a", "href")]


def test_every_version_of_an_old_page_can_be_seen_and_restored(room):
    mara = room.phone().join()
    for text in ("QS 7H First.", "Second.", "STRIKE"):
        mara.say(text)
    room.tomorrow()
    editor = opened(mara).reader.get("/diary/1/1/edit")
    assert editor.box == "First."
    saved = editor.press("Save", text="PAUSE")
    assert (saved.all(".story"), mara.export()["player"]["status"]) == (["PAUSE"], "active")
    found = versions(saved)
    assert [version.all(".story")[0] for version in found] == ["PAUSE", "First.", "First. Second.", "First."]
    assert found[-1].all(".story")[1] == "QS 7H First."
    found[2].press("Restore")
    assert [page["story"] for page in mara.diary["pages"]] == ["First.\n\nSecond.", None]


def test_an_edit_does_not_overwrite_what_came_meanwhile(room):
    mara = room.phone().join()
    mara.say("First.")
    editor = opened(mara).follow("Edit")
    mara.say("From the bus.")
    clash = editor.press("Save", text="First, mended.")
    assert (clash.refused, clash.box, clash.all(".story")) == (True, "First, mended.", ["First. From the bus."])
    assert mara.page["story"] == "First.\n\nFrom the bus."
    clash.press("Save", text="First, mended. From the bus.")
    assert mara.page["story"] == "First, mended. From the bus."


def test_a_page_can_be_emptied_and_saving_no_change_adds_no_version(room):
    mara = room.phone().join()
    mara.say("First.")
    same = opened(mara).follow("Edit").press("Save", text="First.\r\n")
    assert len(versions(same)) == 1
    same.follow("Edit").press("Save", text="")
    assert mara.page["story"] is None


def test_a_mail_is_shown_whole_but_for_our_token_and_can_be_restored(room):
    mara = room.mailbox().join()
    prompt = mara.received[-1]
    quoted = "".join(f"> {line}\n" for line in prompt["text"].splitlines())
    mara.say(f"QS 7H Café noir.\n\nOn Monday, Dark Diaries <{prompt['reply_to']}> wrote:\n{quoted}")
    assert mara.page["story"] == "Café noir."
    (version,) = versions(opened(mara))
    assert "On Monday, Dark Diaries <diary+…@practice.test> wrote:" in version.text
    assert prompt["reply_to"].partition("+")[2][:24] not in version.response.text
    version.press("Make this")
    assert mara.page["story"].startswith("QS 7H Café noir.\n\nOn Monday")


@pytest.mark.parametrize(("command", "word"), [("CONNECT", "JOIN"), ("DELETE", "DELETE")])
@pytest.mark.parametrize("gap", [" ", "\n> "])
def test_a_quoted_code_is_not_shown(room, command, word, gap):
    mara = room.mailbox().join()
    code = code_in(mara.say(command), word)
    quoted = mara.last.replace("\n", "\n> ").replace(f" {code}", gap + code)
    mara.say(f"Ring 2025552345 and join afterwards.\n\nOn Monday, Dark Diaries wrote:\n> {quoted}")
    (version,) = versions(opened(mara))
    assert code not in version.response.text
    assert all(part in version.all(".story")[1] for part in ("2025552345 and join afterwards", word, "… within"))


def test_photos_are_taken_off_only_their_own_page(room):
    mara, ada = room.mailbox().join(), room.mailbox().join(name="Ada")
    mara.say("A hall.", files=[a_photo()] * 3)
    ada.say("", files=[a_photo()])
    editor = opened(mara).follow("Edit")
    assert editor.attributes(".prints input", "value") == ["1", "2", "3"]
    assert (
        editor.press("Save", text="A hall.", remove=["1", "4", "x", "9" * 30]).answer == "1 photo taken off the page."
    )
    saved = editor.press("Save", text="A long hall.", remove="3")
    assert (saved.all(".story"), saved.attributes(".story img", "src")) == (["A long hall."], ["/diary/photo/2.jpg"])
    assert (editor.reader.get("/diary/photo/1.jpg").status, len(ada.page["photos"])) == (404, 1)


def test_a_scene_runs_left_to_right_whatever_name_begins_it(room):
    mara, noor = room.phone().join(), room.phone().join(name="نور")
    room.stack("KC")
    noor.say("JOIN " + code_in(mara.say("MEET")))
    noor.say("SHARE: hello")
    assert set(opened(mara).attributes(".scene p", "dir")) == {"ltr"}


@pytest.mark.parametrize("cry", ["A" * 30 + "H", "3141592653589793238462643383279", "deadbeef" * 4])
def test_a_players_own_words_are_never_masked(room, cry):
    mara = room.mailbox().join()
    mara.say(f"QS 7H I screamed {cry}")
    (version,) = versions(opened(mara))
    assert version.all(".story")[1] == f"QS 7H I screamed {cry}"


def test_photos_are_added_to_an_old_page_even_if_its_story_is_refused(room):
    mara = room.phone().join()
    mara.say("QS 7H First.")
    editor = opened(mara).follow("Edit")
    mara.say("Second.")
    room.tomorrow()
    clash = editor.press("Save", text="Mended.", photos=[upload(), upload("notes.txt", b"plain words")])
    assert (clash.refused, clash.box) == (True, "Mended.")
    assert "notes.txt is not a picture" in clash.answer
    assert [len(page["photos"]) for page in mara.diary["pages"]] == [1, 0]
