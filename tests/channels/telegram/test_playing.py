from io import BytesIO

from PIL import Image

from service.channels.base import Address
from service.store import history
from service.store.tables import metadata
from tests.room import HAND, MARKS, QUIET, code_in
from tests.servers.telegram import flood

PLAY = "Q♠ good, 7♥ bad"


def jpeg(colour):
    file = BytesIO()
    Image.new("RGB", (60, 40), colour).save(file, "JPEG")
    return file.getvalue()


def photo(bot, colour="red"):
    return [bot.server.upload(b"a thumbnail", width=6, height=4), bot.server.upload(jpeg(colour), width=60, height=40)]


def stories(chat):
    return [page["story"] for page in chat.diary["pages"]]


def test_eight_days_and_a_digest(bot):
    mara = bot.chat()
    bot.room.stack(QUIET)
    mara.say("/start")
    mara.say("Mara")
    for label in ("4", "2", "OK", "OK"):
        mara.tap(label)
    picture, plays = mara.received[-2:]
    assert Image.open(BytesIO(picture.file[1])).size == (720, 320)
    assert picture.text.count("If it is good:") == 3
    assert len(plays.buttons) == 6
    for day in range(1, 9):
        mara.tap("A♠ good, J♥ bad")
        mara.say(f"The stairs had {day} more steps.")
        if day < 8:
            bot.tomorrow(QUIET)
    assert stories(mara) == [f"The stairs had {day} more steps." for day in range(1, 9)]
    assert all(page["positive"] == "AS" for page in mara.diary["pages"])
    (digest,) = (sent for sent in mara.received if "document" in sent.json)
    assert digest.file[0].endswith(".md")
    assert b"The stairs had 6 more steps." in digest.file[1]
    assert len(bot.server.answered) == 12
    assert "chapter" in mara.say("It was a week of stairs.", to=digest)


def test_the_book_comes_as_a_pdf(bot):
    mara = bot.chat().join()
    mara.say("QS 7H The watch had stopped.")
    for hand in ("JK 2D 3C", "JK 4D 5C"):
        mara.say("PACE PAPER")
        bot.tomorrow(hand)
        mara.say("AUTO")
    mara.say("That was all.")
    bot.tomorrow(HAND)
    assert mara.received[-1].file[0].endswith(".pdf")
    assert mara.received[-1].file[1].startswith(b"%PDF")


def test_a_double_tap_counts_once_and_a_play_can_be_taken_back(bot):
    mara = bot.chat().join()
    prompt = mara.received[-1]
    assert mara.tap(PLAY, times=2).count("+1 Possessions") == 1
    assert len(mara.received) == mara.received.index(prompt) + 2
    assert len(bot.server.answered) == 2
    assert "reply_markup" not in prompt.json
    mara.tap("UNDO")
    assert mara.reserves == "5/5 0/0 2/2 7/7"
    assert "+1 Possessions" in mara.tap(PLAY)


def test_an_old_button_never_acts_on_a_newer_hand(bot):
    mara = bot.chat().join()
    prompt = mara.received[-1]
    mara.say("7H QS")
    receipt = mara.received[-1]
    bot.tomorrow(HAND)
    assert "did nothing" in mara.tap(PLAY, on=prompt)
    assert not mara.page["positive"]
    mara.tap(PLAY)
    assert "did nothing" in mara.tap("UNDO", on=receipt)
    assert mara.page["positive"] == "QS"


def test_a_menus_button_answers_only_its_own_question(bot):
    mara = bot.chat()
    mara.say("/start")
    mara.say("Mara")
    menu = mara.received[-1]
    mara.tap("4")
    answer = mara.tap("2", on=menu)
    assert "did nothing" in answer
    assert "Independence" in answer


def test_a_prompts_buttons_outlast_the_story_and_a_list_of_commands(bot):
    mara = bot.chat().join()
    prompt = mara.received[-1]
    mara.say("The watch had stopped.")
    mara.say("/commands")
    assert not any(label.startswith(("TIME", "PAUSE", "STRIKE")) for label in mara.received[-1].buttons)
    assert "+1 Possessions" in mara.tap(PLAY, on=prompt)


def test_a_reply_goes_to_the_page_of_either_part_of_its_prompt(bot):
    mara = bot.chat().join()
    picture, plays = mara.received[-2:]
    mara.say("7H QS")
    bot.tomorrow(QUIET)
    mara.say("One.", to=picture)
    mara.say("Two.", to=plays)
    mara.say("Three.")
    assert stories(mara) == ["One.\n\nTwo.", "Three."]


def test_an_edit_changes_its_passage_in_place_and_plays_nothing(bot):
    mara = bot.chat().join()
    prompt = mara.received[-1]
    mara.say("QS 7H The wacth had stopped.")
    first = mara.written
    mara.say("Nobody wound it.")
    reserves = mara.reserves
    assert "plays no cards" in mara.edit(first, "7H QS The watch had stopped.\nPAUSE")
    assert (mara.page["story"], mara.reserves) == ("The watch had stopped.\n\nNobody wound it.", reserves)
    bot.tomorrow(QUIET)
    mara.edit(first, "QS 7H The clock had stopped.")
    assert stories(mara) == ["The clock had stopped.\n\nNobody wound it.", None]
    assert "Nobody wound it" in mara.say("STRIKE", to=prompt)


def test_an_edit_of_what_is_on_no_page_can_be_kept(bot):
    mara = bot.chat().join()
    mara.say("SHEET")
    assert not mara.edit(mara.written, "SHEET")
    assert "KEEP" in mara.edit(mara.written, "Sheets on the line, all night.")
    mara.say("KEEP")
    assert mara.page["story"] == "Sheets on the line, all night."


def test_story_that_is_edited_into_a_command_stays_story(bot):
    mara = bot.chat().join()
    mara.say("Please stop knocking.")
    mara.edit(mara.written, "Please stop.")
    assert mara.page["story"] == "Please stop."
    assert mara.say("SHEET")


def test_photos_and_albums_join_the_page(bot):
    mara = bot.chat().join()
    assert "1 photo added" in mara.say(photo=photo(bot), caption="The door.")
    for colour in ("red", "green", "blue"):
        bot.server.write(mara.id, photo=photo(bot, colour), media_group_id="77")
    assert mara.answer().count("photo") == 1
    mara.say(document=bot.server.upload(jpeg("grey"), mime_type="image/jpeg"))
    assert mara.page["story"] == "The door."
    assert len(mara.page["photos"]) == 5


def test_a_429_on_a_players_photo_is_waited_out(bot):
    mara = bot.chat().join()
    bot.server.faults["getfile"].append(flood(600))
    mara.say(photo=photo(bot), caption="The door.")
    for _ in range(9):
        bot.wait(seconds=66)
    assert bot.server.calls["getfile"] == 1
    bot.wait(seconds=7)
    assert len(mara.page["photos"]) == 1


def test_what_it_cannot_take_gets_a_short_answer(bot):
    mara = bot.chat().join()
    assert "Only photos" in mara.say(voice=bot.server.upload(b"ogg", duration=2))
    assert "Only photos" in mara.say(location={"latitude": 1.0, "longitude": 2.0})
    assert "Only photos" in mara.say(a_kind_yet_to_be_invented={})
    assert not mara.say(pinned_message=mara.received[-1].json)
    bot.server.set_status(-40, "member")
    bot.server.write(-40, text="/start")
    bot.run()
    (answer,) = (sent.text for sent in bot.server.sent if sent.to == -40)
    assert "not played in groups" in answer


def test_players_text_stays_text_and_a_long_letter_is_split_at_paragraphs(bot):
    mara = bot.chat().join()
    paragraphs = [f"<b>*{number}*</b> [a](b) " + "🕯 drip " * 250 + "end." for number in range(5)]
    for paragraph in paragraphs:
        mara.say(paragraph)
    before = len(mara.received)
    mara.say("/page")
    pieces = mara.received[before:]
    assert len(pieces) > 2
    assert all(any(paragraph in piece.text for piece in pieces) for paragraph in paragraphs)
    assert not any("parse_mode" in piece.fields for piece in pieces)


def test_slash_commands_are_the_same_words(bot):
    mara = bot.chat().join()
    for command in bot.server.commands:
        assert mara.say(f"/{command['command']}@night_diary_bot")
    assert "cards" in [command["command"] for command in bot.server.commands]
    assert mara.say("/start")
    mara.say("/name June")
    mara.say("/sighs at the door")
    assert (mara.diary["name"], mara.page["story"]) == ("June", "/sighs at the door")


def test_blocking_the_bot_is_stop(bot):
    mara = bot.chat().join()
    bot.server.set_status(mara.id, "kicked")
    calls = bot.server.calls["sendmessage"], bot.server.calls["sendphoto"]
    bot.tomorrow(HAND)
    assert (bot.server.calls["sendmessage"], bot.server.calls["sendphoto"]) == calls
    bot.server.set_status(mara.id, "member")
    assert mara.say("/start")
    bot.tomorrow(HAND)
    assert PLAY in mara.received[-1].buttons


def test_connect_and_via_across_all_three_channels(bot):
    room = bot.room
    phone, mailbox, chat = room.phone().join(), room.mailbox(), bot.chat()
    mailbox.say(f"JOIN {code_in(phone.say('CONNECT'))}")
    mailbox.say("OK")
    phone.say("VIA BOTH")
    offer = phone.say("CONNECT")
    assert "t.me/night_diary_bot" in offer
    assert "now writes in Mara's diary" in chat.say(f"/start {code_in(offer)}")

    def prompted():
        before = [len(one.received) for one in (phone, mailbox, chat)]
        bot.tomorrow(HAND)
        return [len(one.received) > count for one, count in zip((phone, mailbox, chat), before, strict=True)]

    assert prompted() == [True, True, False]
    assert "on Telegram" in chat.say("VIA TELEGRAM")
    assert prompted() == [False, False, True]
    chat.say("VIA BOTH")
    assert prompted() == [True, True, False]


def test_a_meeting_with_a_player_by_sms(bot):
    mara, jo = bot.chat().join(), bot.room.phone().join(name="Jo", answers=("elite", "family", MARKS))
    bot.room.stack("4S")
    jo.say(f"JOIN {code_in(mara.say('MEET'))}")
    assert "Jo" in mara.answer()
    mara.say("SHARE: The <i>lamp</i> is out.")
    assert "The <i>lamp</i> is out." in jo.last
    jo.say("TRADE skills FOR wealth")
    mara.answer()
    offer = mara.received[-1]
    mara.tap("ACCEPT")
    assert [bonus["reserve"] for bonus in mara.diary["bonuses"]] == ["skills"]
    jo.say("TRADE wealth FOR skills")
    assert "did nothing" in mara.tap("REFUSE", on=offer)


def test_a_table_across_all_three_channels(bot):
    room = bot.room
    answers = ("the call", "running", "doors", "2 fight 1 flight")
    gm, mara = bot.chat().join(name="Gil"), bot.chat().join(word="/start insomnia", answers=answers)
    jo = room.phone().join(name="Jo", word="JOIN INSOMNIA", answers=answers)
    kit = room.mailbox().join(name="Kit", word="JOIN INSOMNIA", answers=answers)
    gm.say("TABLE")
    code = code_in(gm.say("TABLE"))
    for player in (mara, jo, kit):
        player.say(f"JOIN {code}")
    gm.answer()
    trouble = next(label.partition(" · ")[0] for label in gm.received[-1].buttons if "Mara" in label)
    gm.tap(trouble)
    first = mara.received[-1]
    jo.say("AID")
    mara.tap("ROLL", on=first)
    gm.tap("SETTLE")
    gm.say("PAIN 2 Mara: The stairs go on.")
    assert "The stairs go on." in jo.last
    assert "The stairs go on." in kit.last
    assert "did nothing" in mara.tap("ROLL push", on=first)


def test_an_edit_keeps_each_days_part_on_its_page_and_the_old_words_in_history(bot):
    mara = bot.chat().join()
    mara.say("7H QS")
    bot.tomorrow(QUIET)
    mara.say("Rain.\nYESTERDAY: Fgo.")
    message = mara.written
    mara.say("Thunder.")
    mara.edit(message, "Sleet.\nYESTERDAY: Fog.")
    assert stories(mara) == ["Fog.", "Sleet.\n\nThunder."]
    with bot.room.context.read() as work:
        notebook = work.player_at(Address("telegram", mara.address)).notebook
        changes = history.changes(work, notebook, 2)
        versions = [history.story_after(work, notebook, 2, change.message_id) for change in changes]
    assert versions == ["Sleet.\n\nThunder.", "Rain.\n\nThunder.", "Rain."]


def test_a_night_of_insomnia_by_its_buttons(bot):
    jo = bot.chat()
    jo.say("/start insomnia")
    jo.say("Jo")
    bot.room.stack(HAND)
    jo.tap("GO")
    jo.tap("7♥")
    assert jo.page["dice"]
    assert not jo.page["story"]


def test_delete_leaves_no_trace_of_the_chat(bot):
    mara = bot.chat().join()
    mara.tap(PLAY)
    assert "erased" in mara.say(f"/delete {code_in(mara.say('/delete'), 'DELETE')}")
    with bot.room.context.read() as work:
        rows = [work.connection.execute(table.select()).all() for table in metadata.sorted_tables]
    assert mara.address not in str(rows)
