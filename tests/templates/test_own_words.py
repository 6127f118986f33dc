"""The operator's own words. They last as long as a process, so each test that uses them has one of its own."""

import json
import re
from urllib.request import Request

import pytest

from service.store import inbox
from templates import asking, own, own_files, wording
from templates.own_files.source import Fault
from tests.process import fetch, serving

FILES = {
    "club.toml": 'name = "Zoë’s {{ Night }} Club"\nterms = """\nBe kind.\n"""\n',
    "phrases.toml": '[join]\nalready = "Once is enough."\nwelcome.long = "Sit down to {{ title|upper }}. Or STOP."\n',
    "questions.toml": '[replace.dark-diaries]\ngood = ["Who rang the club bell?"]\nbad = "Who rang the club bell?"\n',
}


@pytest.fixture
def read(tmp_path):
    def written(**files):
        for name, text in files.items():
            (tmp_path / f"{name}.toml").write_text(text)
        return own_files.read(tmp_path)

    return written


def test_a_player_meets_the_clubs_name_terms_phrases_and_questions(tmp_path):
    (folder := tmp_path / "words").mkdir()
    for name, text in FILES.items():
        (folder / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))

    def say(call, body, kind):
        with fetch(Request(f"{server.url}/practice/{call}", body.encode(), {"Content-Type": kind})) as answer:
            return "\n".join(message["text"] for message in json.load(answer)["messages"])

    def text(words):
        return say("sms", json.dumps({"from": "+12025550101", "text": words}), "application/json")

    with serving(tmp_path, {"DARKDIARIES_WORDS_DIR": str(folder)}) as server:
        welcome = say("mail", "From: ilse@example.org\nTo: diary@practice.test\n\nJOIN", "message/rfc822")
        assert all(said in welcome for said in ("Sit down to DARK DIARIES.", "Zoë’s {{ Night }} Club", "Be kind."))
        texts = [text(words) for words in ("JOIN", "Mara", "GO", "AUTO", "JOIN")]
    assert ("Hosted by" in texts[0], "Sit down" in texts[0], "Be kind" in texts[0]) == (True, False, False)
    assert "Who rang the club bell?" in texts[2] + texts[3]
    # A game word from the first hand may be explained under it.
    assert texts[4].partition("\n(")[0] == "Once is enough."


@pytest.mark.parametrize("which", ["phrases", "questions"])
def test_the_example_is_accepted_with_every_line_in_use(darkdiaries, read, which):
    words = read(**{which: re.sub(r"(?m)^#(?! )", "", darkdiaries("example", which).stdout)})
    assert len(words.phrases) > 500 if which == "phrases" else len(words.pools) == 3


@pytest.mark.parametrize("game", ["JOIN", "JOIN INSOMNIA"])
def test_a_game_goes_on_with_one_question_in_every_list(darkdiaries, read, room, monkeypatch, request, game):
    lists = re.findall(r"(?m)^#(replace\S+)", darkdiaries("example", "questions").stdout)
    monkeypatch.setattr(own, "_current", read(questions="\n".join(f'{name} = "Who rang?"' for name in lists)))
    asking.pools.cache_clear()
    request.addfinalizer(asking.pools.cache_clear)
    mara = room.phone()
    for text in (game, "Mara", "GO"):
        mara.say(text)
    for _ in range(25):
        mara.say("AUTO")
        if len(mara.diary["pages"]) > 1 and not mara.diary["pages"][-1]["cards"]:
            break
        room.wait(days=1)
    assert "Who rang?" in "".join(message["text"] for message in mara.received)
    assert "could not be made" not in darkdiaries("players", "show", mara.address).stdout
    with room.context.read() as work:
        assert inbox.count_set_aside(work) == 0


def test_questions_are_added_after_those_that_replace_ours(read):
    words = read(questions='add.shared.heir = ["Was it {keeper}?"]\nreplace.shared.heir.first = "Why?"')
    pools = words.pools["templates"]
    assert pools["heir", "first"] == ["Why?", "Was it {keeper}?"]
    assert (len(pools["heir", "later"]) > 1, pools["heir", "later"][-1]) == (True, "Was it {keeper}?")


@pytest.mark.parametrize(
    "phrase",
    [
        "{{ title.upper }}",
        "{{ title['upper'] }}",
        "{{ title() }}",
        "{{ title|attr('upper') }}",
        "{{ title * 9 }}",
        "{% for letter in title %}x{% endfor %}",
        "{% include 'club.toml' %}",
        "{% macro m() %}{% endmacro %}",
        "{% set title = 1 %}",
        "{{ self }}",
    ],
)
def test_a_phrase_can_call_reach_and_repeat_nothing(read, phrase):
    with pytest.raises(Fault, match=r"phrases\.toml, line 2: join\.welcome cannot be used"):
        read(phrases=f'# Ours\njoin.welcome = "STOP {phrase}"')


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("phrases", '[join]\n\nalredy = "x"', "line 3: join.alredy is not known. Did you mean join.already?"),
        ("phrases", "\njoin.already = “x”", "line 2: Invalid value, in 'join.already = “x”'. Write each as"),
        (
            "phrases",
            'join.welcome = """STOP\nand\n{{ titel }}"""',
            "line 3: join.welcome cannot be used: it has no fact",
        ),
        ("phrases", 'join.welcome = "STOP {title}"', "two pairs of braces"),
        ("phrases", 'join.welcome.sms = "Hello."', "it must still tell of STOP"),
        ("phrases", 'delete.ask = "Sure?"', "it must keep {{ code }}"),
        ("phrases", "join.already = 3", "must be words in quotes"),
        ("club", 'name = "x"\ntrems = "y"', "line 2: trems is not known. Did you mean terms?"),
        (
            "questions",
            '[add.shared.echo]\nown = [\n"Who?",\n"And {persn}?",\n]',
            "line 4: add.shared.echo.own cannot fill",
        ),
        ("questions", 'add.shared.echo.own = "{person.name}?"', "cannot fill in {."),
        ("questions", 'replace.shared.echo.own = "{person}?"', "needs one question with nothing to fill in"),
        ("questions", "replace.shared.echo.own = []", "must be a question in quotes"),
        ("questions", 'shared.echo.own = "Who?"', "Did you mean add.shared.echo.own?"),
        ("question", "", "would not be read"),
    ],
)
def test_a_fault_is_named_by_file_and_line(read, name, text, said):
    with pytest.raises(Fault, match=rf"{name}\.toml") as fault:
        read(**{name: text})
    assert said in str(fault.value)


def test_a_fault_stops_start_up(darkdiaries, tmp_path):
    (tmp_path / "club.toml").write_text("\nname = Ours")
    refused = darkdiaries("serve", words_dir=tmp_path)
    assert refused.stderr.startswith(f"Error: DARKDIARIES_WORDS_DIR: {tmp_path}/club.toml, line 2: ")


def test_a_phrase_that_cannot_be_filled_in_gives_way_to_ours(read, monkeypatch, caplog):
    monkeypatch.setattr(own, "_current", read(phrases="invitation.subject = \"{{ 'x' if title > 1 }}\""))
    caplog.set_level("ERROR", "service")
    assert wording.phrase("invitation.subject", title="A Test", club="") == "An invitation to A Test"
    assert "invitation.subject could not be filled in" in caplog.text
