"""Diaries to lay out."""

from dataclasses import replace
from datetime import date, timedelta
from io import BytesIO

from PIL import Image

from service.book import export
from service.book.model import Book, CastEntry, CastFate, Leaf, Photo, Volume

BEGAN = date(2031, 3, 3)
STORY = (
    "The kettle was already warm when I came down, and there were two cups on the rack. I live alone. I dried both and"
    " put them away, because it seemed rude not to.\n\nAt the café Zoë asked after my brother. I said he was well. It"
    " was only on the bus that I remembered I have never had one.\n\nTo buy:\n  milk\n  a second lock"
)
MARKUP = '#blessed <script>alert(1)</script> &amp; [a](b) *x* $y$ #panic("no") @ref // ]]> {{ 7 }}'
WORLD = "Ærø, Łódź, Việt Nam 😀\n\n夜中に誰かが戸を叩いた。\n\nשמעתי דפיקה בדלת.\n\nسمعت طرقا على الباب."
MARKED = {
    "spades avoid": "highlight",
    "clubs sacrifice": "pen",
    "hearts sacrifice": "pen",
    "diamonds advantage": "pencil",
    "diamonds acquisition": "pencil",
}
RULES = [
    f"{suit} {rule}"
    for suit in ("spades", "diamonds", "hearts", "clubs")
    for rule in ("avoid", "advantage", "sacrifice", "acquisition")
]
SCORES = (("Connections", "5/3"), ("Wealth", "0/0"), ("Possessions", "3/3"), ("Skills", "7/7"))


def photo(id=1, size=(400, 300)):
    jpeg = BytesIO()
    Image.radial_gradient("L").resize(size).convert("RGB").save(jpeg, "JPEG")
    return Photo(id, *size, jpeg.getvalue)


def leaf(number=1, **changes):
    plain = Leaf(
        number=number,
        date=BEGAN + timedelta(number - 1),
        heading=f"Day {number}",
        mood="",
        cards=(("QS", "good"), ("7H", "bad"), ("10C", "unused")),
        story=STORY,
        scenes=(),
        changes=("Possessions rose by 1.", "2 Connections exhausted until Monday."),
        scores=SCORES,
    )
    return replace(plain, **changes)


def volume(*leaves, **changes):
    plain = Volume(
        id=1,
        name="Mara",
        game="Dark Diaries",
        began=BEGAN,
        last=leaves[-1].date if leaves else BEGAN,
        character=(("Class", "Working"), ("Capital", "Minority Independence"), *SCORES),
        marks=tuple((rule, MARKED.get(rule, "clear")) for rule in RULES),
        cast=(CastEntry("person", "Ada", "my landlady", False), CastEntry("object", "The watch", "", True)),
        leaves=leaves,
        ended=True,
        opening=(("Class", "Working"), ("Capital", "Minority Independence")),
        fates=(CastFate("Mara", "", "Shattered at the last."), CastFate("Ada", "my landlady", "Gone.", "Ada went up.")),
    )
    return replace(plain, **changes)


def telling(story):
    return Book("Mara's diary", (volume(leaf(story=story)),))


def saying_everywhere(text):
    page = leaf(story=text, scenes=(text,), changes=(text,), questions=(text,), reflection=(text, text))
    theirs = {"name": text, "title": text, "opening": (("Talent", text),), "fates": (CastFate(text, text, text, text),)}
    return Book(text, (volume(page, **theirs, inherited=(volume(page, name=text),)),), unfiled=((BEGAN, text),))


def made(book, form, substitute=False):
    out = BytesIO()
    export.write_book(book, form, out, substitute=substitute)
    return out.getvalue()


def whole():
    """Both rulebooks, photos, a meeting, and a notebook that has had an open keeper and a sealed one."""
    secret = leaf(story="Under the seal", photos=(photo(9),))
    keepers = (volume(secret, name="Tomas", sealed=True), volume(leaf(story="Keep the hall light on."), name="Ines"))
    joker = (("AD", "good"), ("KH", "bad"), ("JK", "unused"))
    first = volume(
        leaf(1, questions=("What did you find?",)),
        leaf(2, story="It was in the window again.", photos=(photo(),), scenes=("Met Ilse at the ferry.",)),
        leaf(3, story=MARKUP, mood="Strained", cards=joker, photos=(photo(2), photo(3, (300, 400)))),
        leaf(4, story="", cards=(("2S", ""), ("9D", ""), ("JC", "")), changes=()),
        inherited=keepers,
    )
    night = leaf(
        heading="Night 1",
        cards=(("9S", "faced"), ("3H", ""), ("8D", "")),
        dice=(
            ("Discipline", "white", "6 4 4"),
            ("Exhaustion", "grey", "5"),
            ("Madness", "red", "4 3"),
            ("Pain", "purple", "5 2 2 1 6 3"),
        ),
        changes=("Failure, 1 to 3. Discipline dominates.",),
        scores=(("Discipline", "3"), ("Exhaustion", "2"), ("Madness", "0"), ("Hope", "1"), ("Dawn", "12")),
    )
    second = volume(night, id=2, name="Mara, awake", game="Insomnia", marks=(), character=(("Talent", "Running"),))
    return Book("Mara's diaries", (first, second))
