from functools import partial

import pytest

from service.errors import RequestRefused
from service.ops import players, safety
from tests.conversation.insomnia.support import Party, join, scenes
from tests.room import code_in

CRUEL = "Nobody would miss you."


def meet(room, host, guest):
    room.stack("4H")
    return guest.say(f"JOIN {code_in(host.say('MEET'))}")


@pytest.fixture
def pair(room):
    """Mara, to whom Vic has just sent a line at a meeting."""
    mara, vic = room.phone().join(), room.phone().join(name="Vic")
    meet(room, mara, vic)
    vic.say(f"SHARE: {CRUEL}")
    assert CRUEL in scenes(mara)
    return mara, vic


def host(room, action, *arguments):
    return room.context.write(lambda work: action(work, *arguments))


def reports(room):
    with room.context.read() as work:
        return "\n".join(safety.listing(work))


@pytest.mark.parametrize("word", ["BLOCK", "block", "Block them.", "block Vic", "BLOCK vic", "REPORT"])
def test_block_ends_a_meeting_and_takes_their_lines_off_the_page(pair, word):
    mara, vic = pair
    told = len(vic.received)
    assert "You will not hear from Vic again" in mara.say(word)
    assert len(vic.received) == told
    heard = len(mara.received)
    vic.say("SHARE: And another thing.")
    assert len(mara.received) == heard
    assert CRUEL not in str(mara.export())
    assert "" not in mara.page["scenes"]
    assert mara.page["story"] is None


@pytest.mark.parametrize("text", ["Block after block of dark windows.", "Report card day", "block the door"])
def test_story_that_begins_like_a_block(pair, text):
    mara, _ = pair
    mara.say(text)
    assert (mara.page["story"], CRUEL in scenes(mara)) == (text, True)


def test_lines_on_older_pages_go_too_and_unblock_brings_them_back(room, pair):
    mara, vic = pair
    mara.say("AUTO")
    room.tomorrow()
    before = scenes(mara)
    assert "Name one of these: Vic" in mara.say("BLOCK Ada")
    mara.say("BLOCK")
    assert CRUEL not in scenes(mara)
    assert "Their line is back" in mara.say("UNBLOCK")
    assert scenes(mara) == before
    assert "not blocked anyone" in mara.say("UNBLOCK")
    assert "Mara" in meet(room, mara, vic)


def test_the_two_are_never_paired_again_even_under_a_new_account(room, pair):
    mara, vic = pair
    mara.say("BLOCK")
    room.tomorrow()
    assert "whom you have blocked" in meet(room, vic, mara)
    assert "wrong, used or out of date" in meet(room, mara, vic)
    vic.say(f"DELETE {code_in(vic.say('DELETE'), 'DELETE')}")
    vic.join(name="Someone")
    mara.say("MEET ANYONE")
    assert "Mara" not in vic.say("MEET ANYONE")
    assert "Mara" in room.phone().join(name="Ilse").say("MEET ANYONE")


def test_with_nobody_to_block_the_answer_points_to_stop(room):
    mara = room.phone().join()
    assert "STOP ends" in mara.say("BLOCK")
    assert mara.page["story"] is None


def test_the_host_sees_reported_lines_and_nothing_else(room, pair):
    mara, vic = pair
    mara.say("My own secret.")
    mara.say("SHARE: Please stop.")
    mara.say("BLOCK")
    assert reports(room) == "No report is open."
    assert "The host can now see the line" in mara.say("REPORT")
    shown = reports(room)
    assert f"player 1 ({mara.address}) reported player 2 ({vic.address})" in shown
    assert f"Vic: {CRUEL}" in shown
    assert not any(word in shown for word in ("secret", "Please stop"))
    host(room, safety.dismiss, vic.address)
    assert reports(room) == "No report is open."


def test_someone_whom_the_host_blocks_keeps_their_diary_and_reaches_nobody(room, pair):
    mara, vic = pair
    vic.say("My own page.")
    assert host(room, safety.block, vic.address)
    heard = len(mara.received)
    for text in ("SHARE: Again.", "RESUME", "MEET ANYONE", "TABLE", "CONNECT", "NEW"):
        assert "The host has blocked" in vic.say(text)
    assert len(mara.received) == heard
    vic.say("START")
    host(room, players.resume, 2)
    assert vic.address not in {message["to"] for message in room.tomorrow()}
    assert vic.diary["pages"][0]["story"] == "My own page."
    host(room, safety.unblock, vic.address)
    assert vic.address in {message["to"] for message in room.tomorrow()}
    with pytest.raises(RequestRefused, match="not blocked"):
        host(room, safety.unblock, vic.address)


def test_a_block_outlasts_removal_and_another_spelling(room):
    vic = room.mailbox("vic.t@gmail.com").join()
    host(room, safety.block, vic.address)
    host(room, players.remove, 1)
    for address in (vic.address, "vict+new@gmail.com"):
        again = room.mailbox(address)
        again.say("JOIN", fresh=True)
        assert again.export() is None
    host(room, safety.unblock, vic.address)
    assert "name" in vic.say("JOIN", fresh=True)


def test_someone_who_erases_themselves_once_reported_can_still_be_kept_out(room, pair):
    mara, vic = pair
    mara.say("REPORT")
    vic.say(f"DELETE {code_in(vic.say('DELETE'), 'DELETE')}")
    assert "player 2 (since erased)" in reports(room)
    assert not host(room, safety.block, "2")
    assert "blocked this address" in vic.say("JOIN")
    assert reports(room) == "No report is open."


def test_at_a_table_two_players_keep_their_seats_and_do_not_hear_each_other(room):
    party = Party(room)
    party.ilse.say(f"SAY: {CRUEL}")
    join(room.phone(), "Noor").say(f"JOIN {party.code}")
    assert "neither of you now hears the other" in party.mara.say("BLOCK")
    heard = len(party.mara.received)
    party.ilse.say("TALK ON")
    party.ilse.say("Still here.")
    party.ilse.say("SAY: And here.")
    assert len(party.mara.received) == heard
    party.mara.say("SAY: Is anyone there?")
    assert "Ilse:" not in scenes(party.mara)
    assert "anyone there" not in scenes(party.ilse)
    assert all(line in scenes(party.gm) for line in (CRUEL, "Still here.", "anyone there"))
    party.ilse.say("LEAVE")
    assert "wrong, used or out of date" in party.ilse.say(f"JOIN {party.code}")


def test_blocking_the_gm_leaves_the_table_and_a_gms_block_takes_the_seat(room):
    party = Party(room)
    party.gm.say(f"PAIN 3 Mara: {CRUEL}")
    assert "you have left the table" in party.mara.say("REPORT")
    assert CRUEL not in scenes(party.mara)
    assert f"the GM: {CRUEL}" in reports(room)
    party.gm.say("BLOCK Ilse")
    assert [one.diary["at_table"] for one in (party.mara, party.ilse)] == [False, False]


def test_the_hosts_block_unseats_a_player(room):
    party = Party(room)
    host(room, safety.block, party.mara.address)
    room.wait(seconds=1)
    assert "Mara leaves the table" in party.gm.last
    assert "The host has blocked" in party.mara.say(f"SAY: {CRUEL}")
    assert "The host has blocked" in party.mara.say(f"JOIN {party.code}")
    assert CRUEL not in scenes(party.gm)


def test_the_commands(real_room, darkdiaries, database_url):
    run = partial(darkdiaries, database_url=database_url)
    mara, vic = real_room.phone().join(), real_room.phone().join(name="Vic")
    meet(real_room, mara, vic)
    vic.say(f"SHARE: {CRUEL} \x1b[2J")
    mara.say("REPORT")
    assert "players reports" in run("status").stdout
    shown = run("players", "reports").stdout
    assert (CRUEL in shown, "\x1b" in shown) == (True, False)
    assert "Their diary is kept" in run("players", "block", vic.address).stdout
    assert vic.address in run("players", "list", "--state", "blocked").stdout
    assert "you blocked them" in run("players", "show", vic.address).stdout
    assert "no longer blocked" in run("players", "unblock", "2").stdout
    assert "No player has the address" in run("players", "block", "vic").stderr
