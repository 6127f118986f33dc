from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.places import gazetteer
from service.places.times import Unclear, When, guess, place, read, show

JANUARY = datetime(2031, 1, 15, tzinfo=UTC)
JULY = datetime(2031, 7, 15, tzinfo=UTC)
NEW_YORK, CHICAGO, DENVER, LOS_ANGELES = (
    f"America/{city}" for city in ("New_York", "Chicago", "Denver", "Los_Angeles")
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)


def cases(table):
    return [(text, wanted) for wanted, texts in table.items() for text in texts.split("|")]


TIMES = {
    "20:00": "8pm|8 PM|8p|8 p.m.|20h|20:00|20.00|2000|20|20 Uhr|20:00h|2000 hrs|20:00:00|8:00 pm|20:00 pm|eight pm|"
    "8 in the evening|8 o'clock at night|8 o’clock tonight|８ｐｍ|２０：００|8\u202fpm|\u200b 8\xa0pm\n|at 8pm please.|"
    '8pm my time|8pm every day, thanks!|8pm OK|"8pm"|8pm 👍|8pm 🙏🏽|8pm ❤️',
    "20:30": "8.30 p.m.|830pm|8 30 pm|20h30|20 h 30|2030|half past 8 pm|eight thirty pm|half past eight in the evening",
    "20:45": "quarter to 9pm|a quarter to nine at night|eight forty-five pm",
    "20:05": "five past eight pm|eight oh five pm",
    "08:00": "08:00|0800|8am|8 A.M.|8h|8 in the morning",
    "12:00": "noon|Midday|12pm|12 noon|12 in the afternoon",
    "00:00": "midnight|12am|12 midnight|00:00|24:00|12 at night",
    "00:30": "12:30am|0:30|half past midnight",
    "02:00": "2 at night",
    "23:50": "ten to midnight",
}
PLACES = {
    NEW_YORK: "America/New_York|america/new york|US/Eastern|New York|NYC|New York, NY|Boston|Portland, ME|Ohio|EST|EDT|"
    "ET|Eastern|eastern standard time|Washington, D.C.|Atlanta, Georgia|Knoxville TN|Boston, MA, USA|US Eastern",
    CHICAGO: "CHICAGO|Houston|Texas|TX|CST|Paris, Texas|Birmingham, AL|Saint Louis|St. Louis|"
    "Evansville, IN|Tulsa OK|Central US",
    DENVER: "El Paso, TX|Utah|MDT|mountain time zone|Las Vegas, New Mexico",
    LOS_ANGELES: "LA|Seattle|Portland, OR|portland oregon|PST|Washington State|San Jose, CA|Richmond, CA|Bay Area",
    "America/Sao_Paulo": "São Paulo|sao paulo|Rio de Janeiro, Brazil",
    "America/Toronto": "Montréal|London, Ontario|Toronto, CA",
    "Europe/Berlin": "EUROPE/BERLIN|Berlin|Munich|München|Germany|CET|Berlin, DE|Berlin CET",
    "Europe/London": "London|UK|the U.K.|Scotland|BST|Cambridge, England",
    "Europe/Amsterdam": "Amsterdam|The Hague|the Netherlands",
    "Europe/Kyiv": "Kyiv|Kiev|Europe/Kiev",
    "Asia/Kolkata": "Mumbai|India|Asia/Calcutta|UTC+5:30|GMT+0530|Pune, IN",
    "Asia/Shanghai": "Beijing|China",
    "Pacific/Apia": "Samoa",
    "Asia/Seoul": "South Korea",
    "UTC": "UTC|GMT|UTC+0|Etc/UTC",
    "Etc/GMT-2": "UTC+2|utc + 2|GMT+02:00|(UTC+2)|Etc/GMT-2",
    "Etc/GMT+5": "GMT-5|UTC−5|UTC-0500|Etc/GMT+5",
}


@pytest.mark.parametrize(("text", "clock"), cases(TIMES))
def test_times(text, clock):
    assert read(text) == When(int(clock[:2]) * 60 + int(clock[3:]), None)


@pytest.mark.parametrize(("text", "zone"), cases(PLACES))
def test_places_alone_and_on_either_side_of_a_time(text, zone):
    assert read(text) == When(None, zone)
    for both in (f"9pm {text}", f"21:00, {text} time", f"at 9 p.m. in {text} please.", f"{text} 9pm", f"{text}, 21h"):
        assert read(both) == When(21 * 60, zone), both


@pytest.mark.parametrize(
    ("text", "zone"),
    cases({LOS_ANGELES: "Chico, CA|Bend, OR", CHICAGO: "Smallville, Kansas|Naperville, IL", "Europe/Paris": "Nice"}),
)
def test_what_might_be_prose_is_a_place_only_beside_a_time(text, zone):
    assert read(text) == Unclear("unreadable")
    assert read(f"8pm {text}") == When(20 * 60, zone)


@pytest.mark.parametrize(
    ("text", "cause", "options"),
    [
        ("8", "am_or_pm", "8am|8pm"),
        ("7:30", "am_or_pm", "7:30am|7:30pm"),
        ("12", "am_or_pm", "12am|12pm"),
        ("8 Amsterdam", "am_or_pm", "8am Amsterdam|8pm Amsterdam"),
        ("8 MST", "am_or_pm", "8am Denver|8pm Denver|8am Phoenix|8pm Phoenix"),
        ("8pm Portland", "which_zone", "8pm New York|8pm Los Angeles"),
        ("Georgia", "which_zone", "New York|Tbilisi"),
        ("8pm Kassel, DE", "which_zone", "8pm New York|8pm Berlin"),
        ("IST", "which_zone", "Kolkata|Dublin|Jerusalem"),
        ("Australia", "which_zone", "Sydney|Brisbane|Perth|Adelaide|Darwin"),
    ],
)
def test_ambiguity_is_asked_about(text, cause, options):
    assert read(text) == Unclear(cause, tuple(options.split("|")))


@pytest.mark.parametrize(
    ("name", "hint", "zone"),
    [
        ("IST", "Europe/Dublin", "Europe/Dublin"),
        ("IST", "Asia/Kolkata", "Asia/Kolkata"),
        ("CST", "Asia/Shanghai", "Asia/Shanghai"),
        ("CST", "Europe/Berlin", CHICAGO),
        ("CST", "no such zone", CHICAGO),
        ("MST", "America/Phoenix", "America/Phoenix"),
        ("MST", DENVER, DENVER),
        ("CET", "Europe/Madrid", "Europe/Madrid"),
        ("GMT", "Europe/London", "Europe/London"),
        ("UTC", "Europe/London", "UTC"),
    ],
)
def test_a_hint_settles_an_abbreviation(name, hint, zone):
    assert read(f"8pm {name}", hint) == When(20 * 60, zone)


@pytest.mark.parametrize(
    "text", ["8pm Narnia", "20:00 in Little Whinging", "noon Europe/Atlantis", "9pm leaving Texas"]
)
def test_unknown_places(text):
    assert read(text) == Unclear("unknown_place")


STORY = (
    "|.|OK|please|stood still in the lift|passes|flies|out|to go|is up|3 men came|20 men came|1999|in|for me|us|wake|"
    "west|met|wet|3 hrs|3am and still awake|3:15 and still awake|9pm is it|8pm, no|stopped at 3am|after time|"
    "to leave Berlin|Berlin was cold|one more time|25:00|8:75|13am|0pm|8pm 9pm|8pm-9pm|UTC+15|8pm UTC+2:99|-8pm"
)


@pytest.mark.parametrize("text", [*STORY.split("|"), pytest.param("8pm " * 50_000, id="long")])
def test_story_and_nonsense_are_unreadable(text):
    assert read(text) == Unclear("unreadable")


def test_every_minute_reads_back():
    assert [show(minute) for minute in (0, 450, 720, 1200)] == ["12am", "7:30am", "12pm", "8pm"]
    assert all(read(show(minute)) == When(minute, None) for minute in range(24 * 60))


def test_every_iana_name_of_a_place_is_read():
    names = gazetteer.load().current
    assert len(names) > 400
    assert [name for name, zone in names.items() if read(name) != When(None, zone)] == []


def check(result):
    if isinstance(result, When):
        assert result != When(None, None)
        assert result.minute is None or 0 <= result.minute < 24 * 60
        assert result.zone is None or ZoneInfo(result.zone)
    else:
        assert (len(result.options) > 1) == (result.cause in {"am_or_pm", "which_zone"})
        assert all(isinstance(read(option), When) for option in result.options)


def test_every_known_name_gives_a_zone_or_options_that_do():
    known = gazetteer.load()
    for name in {*known.cities, *known.regions, *known.abbreviations} - {"hi", "in", "me", "oh", "ok", "on", "or"}:
        result = read(f"8pm {name}")
        assert result.zone if isinstance(result, When) else result.cause == "which_zone", name
        check(result)


PIECES = "8|12|0|24|30|99|:|.|,| | | |h|pm|am|half past |to |noon|at night|UTC|GMT|+|-|in |Portland|OR|IST|Etc/|twenty"


@seeded
@given(st.text() | st.lists(st.sampled_from(PIECES.split("|")), max_size=8).map("".join), st.none() | st.text())
def test_any_text_gets_a_sound_answer(text, hint):
    check(read(text, hint))


@pytest.mark.parametrize(
    ("phone", "zone"),
    [
        ("+13125550100", CHICAGO),
        ("+14155550100", LOS_ANGELES),
        ("+15555550100", NEW_YORK),
        ("+18005550100", NEW_YORK),
        ("+447700900123", "Europe/London"),
        ("+34612345678", "Europe/Madrid"),
        ("+61412345678", "Australia/Sydney"),
        ("+79161234567", "Europe/Moscow"),
        ("+919876543210", "Asia/Kolkata"),
        ("not a number", "UTC"),
        (None, "UTC"),
    ],
)
def test_guess_from_a_number(phone, zone):
    assert guess(phone=phone, at=JULY) == zone


@pytest.mark.parametrize(
    ("offset", "january", "july"),
    [
        (-300, NEW_YORK, CHICAGO),
        (-420, DENVER, LOS_ANGELES),
        (0, "Europe/London", "UTC"),
        (60, "Europe/Berlin", "Europe/London"),
        (330, "Asia/Kolkata", "Asia/Kolkata"),
        (840, "Etc/GMT-14", "Etc/GMT-14"),
        (7, "UTC", "UTC"),
    ],
)
def test_guess_from_an_offset_knows_the_season(offset, january, july):
    assert (guess(utc_offset=offset, at=JANUARY), guess(utc_offset=offset, at=JULY)) == (january, july)


@seeded
@given(st.none() | st.text() | st.integers(1, 10**13).map("+{}".format), st.none() | st.integers())
def test_any_guess_is_a_zone_that_can_be_shown(phone, offset):
    assert place(ZoneInfo(guess(phone=phone, utc_offset=offset, at=JULY)).key)


def test_place():
    zones = [CHICAGO, NEW_YORK, "America/Argentina/Buenos_Aires", "UTC", "Etc/GMT-2", "Etc/GMT+11"]
    assert [place(zone) for zone in zones] == ["Chicago", "New York", "Buenos Aires", "UTC", "UTC+2", "UTC-11"]
