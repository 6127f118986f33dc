"""The troubles and questions: what they are made from, and that they do not wear out."""

import re
from dataclasses import replace
from statistics import median

import pytest

from engine import cast
from engine.insomnia import night, options
from templates import asking, gsm
from templates.insomnia import sparks
from templates.insomnia.quoting import clipped
from tests.conversation.insomnia.support import HAND, Loaded, insomniac, join, rolling
from tests.engine.insomnia import simulate
from tests.engine.insomnia.simulate import VIEW, next_night
from tests.room import code_in

POOLS = asking.pools("templates.insomnia")
WAYS = (simulate.sensible, simulate.timid)


def every(pool):
    return pool if isinstance(pool, list) else [line for part in pool.values() for line in every(part)]


def on_night(hand, **changes):
    book = insomniac(**changes)
    return VIEW.ask(replace(book, page=replace(book.page, number=hand)), ())


def face(book, card, dice, typed=""):
    """The diary, and the question that its receipt asks."""
    step = night.face(book, card, options.read(typed), Loaded(dice))
    book = VIEW.ask(step.diary, ())
    (question,) = (block.text for block in VIEW.tell(book, step.events[0], True) if block.kind == "spark")
    return book, question


def troubles(book):
    return {card: text for card, (_, text) in sparks.troubles(book).items()}


def test_every_line_is_its_own_and_fits_a_text():
    lines = every(POOLS)
    assert len(set(lines)) == len(lines)
    assert [line for line in lines if gsm.transliterate(line) != line] == []
    bare = {name: [re.sub(r"\{\w+\}", "", line) for line in every(POOLS[name])] for name in ("trouble", "won", "lost")}
    assert [line for line in bare["trouble"] if gsm.units(line) > 50] == []
    assert [line for line in bare["won"] + bare["lost"] if gsm.units(line) > 72] == []


def test_a_players_answers_stand_only_in_quotation_marks():
    assert [line for line in every(POOLS) if re.search(r'(?<!")\{(awake|talent|power)\}', line)] == []


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("The call I let ring out. He died that night.", "The call I let ring out"),
        ('What Dr. Osei called "the shadow"', "What Dr. Osei called 'the shadow'"),
        ("Honestly it is mostly the rent, and my knee, and the news", "the rent, and my knee, and the news"),
        ("work mostly. trucks that dont show up and my knee", "work, trucks that dont show up..."),
        ("orgo midterm n like 3 celsius a day", "orgo midterm and 3 celsius a day"),
        ("yapping fr 💀", "yapping"),
        ("hmm. cooking, i guess", "cooking"),
        ("I can hear what I think", "I can hear what I think"),
        ("scrolling my ig", "scrolling my ig"),
        ("mostly", "mostly"),
        ("a" * 500, "a" * 37 + "..."),
    ],
)
def test_a_long_answer_is_cut_to_its_start(answer, shown):
    assert clipped(answer) == shown


def test_the_first_nights_are_made_of_the_players_answers():
    seen = [" ".join(troubles(on_night(hand)).values()) for hand in (1, 2, 4)]
    assert ['"a call"' in seen[0], '"running"' in seen[1], '"mirrors"' in seen[2]] == [True] * 3


def test_the_cast_comes_into_a_trouble_and_its_question():
    book = insomniac()
    people = (cast.Member("person", "Ada"), cast.Member("person", "Tom"))
    book = VIEW.ask(replace(book, cast=people, page=replace(book.page, number=4)), ())
    assert "Ada" in troubles(book)["2H"]
    assert "Ada" in face(book, "2H", "111 44")[1]


def test_someone_who_is_gone_comes_only_as_gone():
    book = insomniac()
    book = replace(book, cast=(cast.Member("person", "Ada", gone=True),), page=replace(book.page, number=4))
    assert troubles(book)["2H"].replace("Ada", "{gone}") in POOLS["trouble"]["own"]["gone"]


@pytest.mark.parametrize(
    ("dice", "outcome", "highest"),
    [
        ("611 1 1 44", "won", "discipline"),
        ("111 6 1 44", "won", "exhaustion"),
        ("111 1 6 44", "won", "madness"),
        ("111 1 1 64", "won", "pain"),
        ("644 4 4 11", "lost", "discipline"),
        ("444 6 4 11", "lost", "exhaustion"),
        ("444 4 6 11", "lost", "madness"),
        ("444 4 4 61", "lost", "pain"),
    ],
)
def test_each_outcome_has_its_own_questions(dice, outcome, highest):
    assert face(on_night(1), "2H", dice, "push mad 1")[1] in POOLS[outcome][highest]


@pytest.mark.parametrize(("dice", "pool"), [("111 44444444", "beaten"), ("444 11111111", "fed")])
def test_the_nightmare_returns_and_remembers_the_last_bout(dice, pool):
    book = on_night(3)
    lines, name = sparks.nightmare(book), sparks.nightmare_name(book)
    assert troubles(book)["KD"] == lines["nearer"][0]
    book, question = face(book, "KD", dice)
    assert name in question
    visits = []
    for _ in range(6):
        book = VIEW.ask(next_night(book, Loaded())[1].diary, ())
        visits.append(troubles(book)["KD"])
        book = replace(book, page=replace(book.page, played=True))
    assert (visits[2] in lines[pool], visits[5]) == (True, lines["nearer"][1])


@pytest.mark.parametrize("mark", range(20, 150, 20))
def test_passing_a_mark_of_dawn_is_a_scene(mark):
    pain = "4" * night.pain("2H", mark - 1)
    question = face(on_night(1, dawn=mark - 1), "2H", f"611 {pain}")[1]
    assert question[:12] in [line[:12] for line in POOLS["scene"][str(mark)]]
    assert face(on_night(1, dawn=mark), "2H", f"611 {pain}4")[1] in POOLS["won"]["discipline"]


@pytest.mark.parametrize("way", WAYS)
def test_under_a_tenth_of_forty_nights_is_repeated(way):
    assert max(share for seed in range(6) for share in simulate.repeats(way, seed)) < 0.1


def test_a_night_costs_four_segments_and_never_more_than_five():
    nights = [texts for way in WAYS for seed in range(6) for texts in simulate.play(way, seed, worded=True)[2][3:]]
    assert (median(simulate.segments(nights)), max(simulate.segments(nights))) == (4, 5)
    assert max(gsm.segments(prompt) for prompt, *_ in nights) == 2


def test_a_waiting_hand_keeps_its_troubles(room):
    mara = join(room.phone())
    offered = mara.last.splitlines()[1:4]
    room.tomorrow("3C 4C 5C")
    assert all(line in mara.last for line in offered)


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_a_page_keeps_the_trouble_and_the_question_that_it_answered(room, way):
    mara = join(getattr(room, way)())
    prompt = mara.last
    receipt = rolling(mara, "2H: I hid.", "611 44")
    (trouble,) = mara.page["questions"]
    mara.say("I held my breath.")
    assert mara.page["questions"][0] == trouble
    assert (trouble in prompt, mara.page["questions"][1] in receipt) == (True, True)


def test_a_mail_has_its_troubles_first_then_the_plays_and_the_ledger_last():
    book = on_night(5)
    blocks = VIEW.prompt(book, (), False).blocks
    assert [block.kind for block in blocks[2:5]] == ["cards", "spark", "choices"]
    assert [row[0] for row in blocks[4].rows][:2] == ["9S:", "9S major:"]
    assert blocks[-1].text.startswith("Dawn 0 of 150")


@pytest.mark.parametrize("changes", [{}, {"exhaustion": 4, "hope": 1}, {"sleeper": True, "hope": 1}])
def test_every_play_and_extra_that_is_offered_works(changes):
    book = on_night(5, **changes)
    mailed = next(block for block in VIEW.prompt(book, (), False).blocks if block.kind == "choices")
    extras = [f"9S {'mad 1 ' * (one.send == 'power')}{one.send}:" for one in VIEW.options(book)]
    for typed in [row[0] for row in mailed.rows] + [one.send for one in VIEW.suggestions(book) if one.is_play] + extras:
        play = simulate.RULES.read(f"{typed}\n\nI ran.", book.page).play
        assert simulate.RULES.act(book, play, book.page.date, Loaded("4" * 30)).diary.page.played


def test_the_final_page_remembers(room):
    mara = join(room.mailbox())
    first = "The kettle was still warm when I got in, and I have lived alone since March."
    rolling(mara, f"2H: {first}\nPERSON: Ada, my neighbour", "611 44")
    while mara.diary["state"] == "awake":
        room.tomorrow(HAND)
        receipt = rolling(mara, "KD", "611" + "4" * 16)
    assert all(part in receipt for part in (first, "A call I let ring", "What becomes of Ada?", "and never lost"))
    mara.say("I sleep.")
    assert "A call I let ring" in mara.page["questions"][0]


@pytest.mark.parametrize("way", ["phone", "mailbox"])
def test_an_older_line_comes_back_once_with_a_question(room, way):
    mara = join(getattr(room, way)())
    line = "I counted the stairs aloud, and at fourteen something counted with me."
    stories = ["The kettle was still warm when I got in, and I live alone.", "Fine.", "Fine.", line, *["Fine."] * 9]
    receipts = []
    for story in stories:
        receipts.append(rolling(mara, f"2H: {story}", "611 44"))
        room.tomorrow(HAND)
    (echo,) = (receipt for receipt in receipts if line in receipt)
    assert "You wrote on Night 4" in echo
    assert any(question in echo for question in POOLS["echo"]["own"])


def test_an_heir_is_told_whose_words_open_their_diary(room):
    keeper, heir = join(room.phone()), room.phone()
    while keeper.diary["state"] == "awake":
        room.tomorrow(HAND)
        rolling(keeper, "KD", "611" + "4" * 16)
    keeper.say("I left the hall light on for whoever comes next.")
    heir.say(f"JOIN INSOMNIA {code_in(keeper.say('PASS'))}")
    heir.say("Noor")
    assert re.search(r'Mara, who kept .+: "I left the hall light on for whoever comes next."\n.+\?', heir.say("GO"))
