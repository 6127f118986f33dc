"""`darkdiaries import`. The files in `exports/` were written by the first release, from model-written diaries."""

import json
from pathlib import Path

import pytest

from service.book import load
from tests.book.support import grain
from tests.conversation.insomnia.support import join
from tests.room import QUIET, code_in

EXPORTS = Path(__file__).parent / "exports"
PHONE = "+12025550199"


@pytest.fixture
def imports(darkdiaries, real_room, database_url, tmp_path):
    def run(exported, address=PHONE):
        path = tmp_path / "export.json"
        path.write_bytes(exported if isinstance(exported, bytes) else json.dumps(exported).encode())
        return darkdiaries("import", path, "--as", address, database_url=database_url)

    return run


def released(name):
    return json.loads((EXPORTS / f"{name}.json").read_bytes())


def within(new, old):
    """The new value, less the keys that the old one lacks."""
    if isinstance(old, dict):
        return {key: within(new[key], value) for key, value in old.items()}
    return [within(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new


def test_export_import_and_export_again_gives_the_same_diaries(real_room, imports):
    room = real_room
    tomas = room.phone().join("JK JK 2D", name="Tomas")
    ines = room.phone().join("JK JK 3D", name="Ines", word="JOIN " + code_in(tomas.say("PASS SEALED")))
    ines.say("Keep the hall light on.")
    mara = room.mailbox().join(word="JOIN " + code_in(ines.say("PASS")))
    mara.say("QS 7H The café.\nPERSON: Ada, my landlady", files=[("a.jpg", "image/jpeg", grain(size=(64, 48)))])
    for words in ("TITLE: The Ninth Floor", "WEEK: The roof.", "Too much. " * 10_001, "DIGEST MONDAY"):
        mara.say(words)
    room.tomorrow("JK JK 4D")
    mara.say("The door.")
    room.stack("9S 3H 8D")
    for words in ("AWAKEN", "GO", "9S: I ran."):
        mara.say(words)
    before = mara.export()
    assert [len(diary["pages"]) for diary in before["diaries"]] == [2, 1]

    assert "Imported Mara as player 4, with 4 pages and 1 photo." in imports(before).output
    after = room.phone(PHONE).export()
    assert (after["diaries"], after["messages"]) == (before["diaries"], before["messages"])
    assert after["player"] == before["player"] | {"status": "stopped"}


@pytest.mark.parametrize(("name", "play"), [("dark-diaries", "AS JH"), ("insomnia", "2C")])
def test_the_first_releases_export_comes_back_whole_and_its_hand_can_be_played(real_room, imports, name, play):
    real_room.wait(days=2)
    assert imports(released(name)).exit_code == 0
    player = real_room.phone(PHONE)
    again = player.export()
    assert within(again["diaries"], released(name)["diaries"]) == released(name)["diaries"]
    assert imports(again, "+12025550198").exit_code == 0
    assert real_room.phone("+12025550198").diary == player.diary

    with real_room.context.read() as work:
        scores = load.book(work, work.player(1)).volumes[0].leaves[0].scores
    assert [name for name, _ in scores[:2]] in (["Connections", "Wealth"], ["Discipline", "Exhaustion"])

    player.say(f"{play}: I am back.")
    assert player.page["story"].endswith("I am back.")
    assert player.page["changes"]
    assert real_room.tomorrow(QUIET)[-1]["to"] == PHONE


def test_those_at_a_table_come_without_it(real_room, imports):
    gm = real_room.phone()
    gm.say("JOIN INSOMNIA")
    code = code_in(gm.say("TABLE"))
    mara = join(real_room.phone())
    mara.say(f"JOIN {code}")
    gm.say("PAIN 2 Mara: The stairs go on.")
    mara.say("ROLL")
    gm.say("SETTLE")
    for person, address in ((mara, PHONE), (gm, "+12025550198")):
        assert imports(person.export(), address).exit_code == 0
        moved = real_room.phone(address)
        assert (moved.diary["pages"], moved.diary["at_table"]) == (person.diary["pages"], False)
        moved.say("SHEET")
    real_room.tomorrow()
    assert moved.diary["state"] == "closed"
    assert len(real_room.phone(PHONE).page["cards"]) == 3


def test_exhausted_points_come_back_on_their_day(real_room, imports):
    real_room.wait(days=2)
    imports(released("dark-diaries"))
    real_room.wait(days=4)
    assert real_room.phone(PHONE).reserves.startswith("5/3")
    real_room.wait(days=1)
    assert real_room.phone(PHONE).reserves.startswith("5/5")


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_nothing_is_sent_until_the_address_writes(real_room, imports, way):
    mara = getattr(real_room, way)()
    imports(released("dark-diaries"), mara.address)
    assert real_room.wait(days=40) == []
    answer = mara.say("It has been a long while.")
    if way == "mailbox":
        mara.say("JOIN " + code_in(answer))
    assert mara.page["story"].endswith("It has been a long while.")
    assert mara.export()["player"]["status"] == "active"
    assert real_room.tomorrow(QUIET)


def test_someone_who_had_stopped_gets_no_prompts_for_writing_once(real_room, imports):
    exported = released("insomnia")
    exported["player"]["status"] = "stopped"
    assert "RESUME" in imports(exported).output
    real_room.phone(PHONE).say("HELP")
    assert real_room.wait(days=5) == []


def damaged(path, value):
    exported = place = released("dark-diaries")
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        place = place[step]
    place[last] = value
    return exported


@pytest.mark.parametrize(
    ("exported", "said"),
    [
        ((EXPORTS / "insomnia.json").read_bytes()[:900], "cut short"),
        (b"# The diary of Mara", "not JSON"),
        (b"\x89PNG\xff", "not JSON"),
        (b"[]", "no format number"),
        (damaged("format", 2), "has format 2"),
        (damaged("player.timezone", "../../etc"), "player.timezone"),
        (damaged("diaries", []), "diaries"),
        (damaged("diaries.0.rulebook", "chess"), "diaries[0].rulebook"),
        (damaged("diaries.0.state", "fine"), "state"),
        (damaged("diaries.0.reserves", {}), "'connections' is missing"),
        (damaged("diaries.0.reserves.skills.current", -1), "not one that the rules can have"),
        (damaged("diaries.0.pages.1.cards", ["1X"]), "diaries[0].pages[1].cards[0]: it is not a card"),
        (damaged("diaries.0.pages.1.positive", "KH"), "not in its hand"),
        (damaged("diaries.0.pages.1.number", 1), "not in order"),
        (damaged("diaries.0.pages.1.story", "a\0b"), "null character"),
        (damaged("diaries.0.pages.1.story", "a\ud800"), "pages[1].story"),
        (damaged("diaries.0.pages.2.photos", ["AAAA"]), "not a readable picture"),
        (damaged("diaries.0.pages.1.engine", {"events": [{"kind": "nonsense"}]}), "cannot show"),
        (damaged("diaries.0.inherited", []), "keeper's pages"),
        (damaged("diaries.0.last", "2031-04-01"), "the last of them is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_whole(real_room, imports, exported, said):
    result = imports(exported)
    assert (result.exit_code, said in result.output) == (1, True), result.output
    with real_room.context.read() as work:
        assert work.connection.exec_driver_sql("SELECT count(*) FROM players").scalar() == 0


def test_a_sheet_that_was_edited_is_refused(real_room, imports):
    exported = real_room.phone().join().export()
    exported["diaries"][0]["reserves"]["wealth"]["permanent"] = 9
    assert "diaries[0].reserves: it does not agree" in imports(exported).output


def test_an_address_must_be_free_and_real(real_room, imports):
    mara = real_room.mailbox().join()
    assert "already has a diary" in imports(released("insomnia"), mara.address.upper()).output
    assert "is not an address" in imports(released("insomnia"), "mara").output
    assert mara.diary["rulebook"] == "dark-diaries"
