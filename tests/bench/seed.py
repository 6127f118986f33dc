"""Players with a past, made by the product's own engine and store. No two runs have the same ones."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache, partial
from io import BytesIO
from random import Random
from uuid import uuid4
from zoneinfo import ZoneInfo

from PIL import Image
from sqlalchemy import Text, cast, insert, update

from engine import cast as members
from engine import diary
from engine.cards import JOKER
from engine.chance import Chance
from engine.events import Refusal
from engine.grammar import Command
from service import photos
from service.games import DARK_DIARIES, GAMES
from service.outbox import enqueue, prompts, teaching
from service.players import consent, prompt_times
from service.store import pages, pictures, tables
from service.store.outbox import LetterKind
from service.store.records import Contact
from tests.remarks import examples

random = Random()
_chance = Chance(random)

ZONES = (
    *("Pacific/Honolulu", "America/Los_Angeles", "America/Chicago", "America/New_York", "America/Sao_Paulo"),
    *("Europe/London", "Europe/Berlin", "Africa/Nairobi", "Asia/Kolkata", "Asia/Tokyo", "Australia/Sydney"),
)
_FIRST_PHONE = 15550000000
"""No network has the area code 555."""
_SYLLABLES = "ma ra il se to ben ada no vi ka zo ë lu cy or rin the a jo dé".split()  # noqa: SIM905
COMMON_WORD = "door"
_WORDS = (
    f"the the the a a I I and and was in of to it not {COMMON_WORD} stairs landlady rain letter window kitchen night "
    "morning voice hall cellar key mirror street bus sister rent candle wallpaper footsteps knocked waited heard "
    "counted opened followed forgot whispered found cold wet again nobody behind under twice still didn’t café "
    "slowly my her their own long before after nothing something photograph clock salt garden debt coat lamp"
).split()
_ENTRIES = examples.entries()


@dataclass(frozen=True)
class Crowd:
    count: int
    days: tuple[int, int] = (1, 8)
    """The fewest and the most that they have played."""
    rulebook: str = DARK_DIARIES.key
    digest_due: bool = False
    archive: bool = False
    """They answered every day, and each day's messages are in the inbox and the outbox."""
    in_full: bool = False
    """A page has about 170 words in four paragraphs, and one page in ten a photo. Otherwise it has one paragraph."""


def name():
    return "".join(random.choices(_SYLLABLES, k=random.randint(2, 4))).title()


def story():
    sentences = (" ".join(random.choices(_WORDS, k=random.randint(5, 16))) for _ in range(random.randint(1, 7)))
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def entry():
    """A story in real sentences, some of which the classifier must read closely."""
    return random.choice(_ENTRIES)


def camera_jpeg(width=3200, height=2400):
    """Blotches and grain, which compress about as a real scene does."""
    blotches = Image.frombytes("RGB", (40, 30), random.randbytes(3600)).resize(
        (width, height), Image.Resampling.BICUBIC
    )
    grain = Image.effect_noise((width // 2, height // 2), 60).resize((width, height)).convert("RGB")
    taken = BytesIO()
    Image.blend(blotches, grain, 0.2).save(taken, "JPEG", quality=92)
    return taken.getvalue()


@cache
def _kept_photo():
    return photos.clean(camera_jpeg(1600, 1200))


def photo():
    """As we keep one. A comment makes each different, lest a book store them once."""
    kept = _kept_photo()
    return replace(kept, jpeg=kept.jpeg[:-2] + b"\xff\xfe\x00\x0a" + random.randbytes(8) + kept.jpeg[-2:])


def _two_cards(page):
    return tuple(random.sample([card for card in page.cards if card != JOKER], 2))


def play(notebook):
    """What a player might type to play their open hand."""
    picked = _two_cards(notebook.diary.page)
    return f"{' '.join(picked)} {entry()}"


def populate(context, crowd):
    """Add players with phones. Today's prompt has not been sent and its hour has come, but none is yet marked due."""
    for start in range(0, crowd.count, 500):
        context.write(partial(_add_players, crowd, min(500, crowd.count - start)))
    context.write(lambda work: work.connection.execute(update(tables.outbox).values(state="sent", due_at=None)))


def _add_players(crowd, count, work):
    # Nobody's date may change, or their hour for texts end, during the run.
    clocks = [(zone, now) for zone in ZONES if 1 <= (now := datetime.fromtimestamp(work.now, ZoneInfo(zone))).hour < 20]
    for _ in range(count):
        zone, now = random.choice(clocks)
        player, today = work.add_player(zone, now.hour * 60 - random.choice((0, 0, 15, 30))), now.date()
        work.add_contact(player, Contact(f"+{_FIRST_PHONE + player.id}", "sms"))
        _live(work, player, crowd, today)
        player.prompted_on = today - prompt_times.DAY
        player.digested_on = today - timedelta(days=7 if crowd.digest_due else random.randint(1, 6))
        player.digest_day = player.digested_on.weekday()
        consent.reschedule(work, player)


def _live(work, player, crowd, today):
    game, days = GAMES[crowd.rulebook], random.randint(*crowd.days)
    rules, notebook = game.rules, None
    character = rules.create({question.key: question.pick(_chance) for question in rules.questions})
    for ago in range(days, 0, -1):
        answers = crowd.archive or ago == days or random.random() < 0.85
        dealt, played = _day(game, notebook, character, today - timedelta(days=ago), answers)
        if not notebook:
            notebook = player.notebook = work.add_notebook(player, game, dealt.diary)
            player.diary_id, notebook.changed_pages[1] = notebook.id, dealt.diary.page
        pages.turn(work, notebook, dealt.diary)
        prompt = prompts.prompt(notebook, dealt.events, True)
        if crowd.archive:
            enqueue.send(work, player.contacts[0], prompt, LetterKind.PROMPT, notebook.open_place)
        else:
            teaching.with_lessons(work, player.contacts[0], prompt, LetterKind.PROMPT, enqueue.as_text)
        notebook.update(replace(played, seen=played.page.number))
        player.unanswered = 0 if answers else min(player.unanswered + 1, 5)
        if answers:
            text = "\n\n".join(story() for _ in range(4 if crowd.in_full else 1))
            pages.append(work, notebook, played.page, text, _arrived(work, player, text) if crowd.archive else None)
            if crowd.in_full and random.random() < 0.1:
                pictures.add(work, notebook.id, played.page.number, photo(), None)
    for kind in random.sample(members.KINDS, random.randint(0, 3)):
        if rules.cast_limit(notebook.diary.character, kind):
            described = Command(kind, (f"{name()}, {story()[:60]}",))
            notebook.update(diary.change_cast(rules, notebook.diary, described).diary)


def _day(game, notebook, character, date, answers):
    """A deal, and the diary after any play. A day that would end the diary is lived again."""
    rules = game.rules
    for _ in range(1000):
        if notebook:
            _, dealt = diary.morning(rules, notebook.diary, date, _chance)
        else:
            dealt = diary.begin(rules, name(), character, (), date, _chance)
        after = game.view.ask(dealt.diary, dealt.events)
        dealt = replace(dealt, diary=after)
        if answers and not after.page.played:
            try:
                after = rules.act(after, _move(rules, after), date, _chance).diary
            except Refusal:
                continue
        if not after.ended:
            return dealt, after
    raise RuntimeError("a seeded diary cannot survive another day")


def _move(rules, open_diary):
    """Mostly at random, but with enough care that a diary of years still has something on its sheet."""
    if rules is not DARK_DIARIES.rules or (open_diary.page.number > 30 and random.random() < 0.5):
        return Command("auto", ())
    return Command("play", _two_cards(open_diary.page))


def _arrived(work, player, text):
    row = {"channel": "sms", "key": uuid4().hex, "sender": player.contacts[0].address, "recipient": ""}
    row |= {"received_at": work.now, "state": "done", "attempts": 0, "player_id": player.id}
    kept = insert(tables.inbox).returning(tables.inbox.c.id)
    return work.connection.execute(kept, row | {"text": text, "raw": json.dumps({"Body": text}).encode()}).scalar_one()


def move_to_mail(context, one_in=1):
    """Give players mailboxes in place of their phones."""
    owner = tables.contacts.c.player_id
    moved = update(tables.contacts).where(owner % one_in == 0)
    moved = moved.values(channel="email", address="player" + cast(owner, Text) + "@example.org")
    context.write(lambda work: work.connection.execute(moved))


def move_to_telegram(context):
    moved = update(tables.contacts).values(channel="telegram", address=cast(tables.contacts.c.player_id, Text))
    context.write(lambda work: work.connection.execute(moved))


def clone(path, total, history):
    """Copy the players of a closed SQLite file until there are `total`. Without `history`, with one page each."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode=OFF; PRAGMA cache_size=-200000; BEGIN")
        (base,) = db.execute("SELECT max(id) FROM players").fetchone()
        db.execute("CREATE TEMP TABLE shifts (shift INTEGER)")
        db.executemany("INSERT INTO shifts VALUES (?)", [(shift,) for shift in range(base, total, base)])
        phone = f"'+' || ({_FIRST_PHONE} + player_id + shift)"
        newest = "(diary_id, number) IN (SELECT diary_id, max(number) FROM pages GROUP BY diary_id)"
        # Each player has one diary, and it has the same id.
        for table, owner, wanted, changes in (
            (tables.players, "id", "1", {}),
            (tables.contacts, "player_id", "1", {"address": phone}),
            (tables.diaries, "id", "1", {}),
            (tables.pages, "diary_id", "1" if history else newest, {}),
            (tables.passages, "diary_id", history, {"id": "NULL", "message_id": "NULL"}),
            (tables.inbox, "player_id", history, {"id": "NULL", "key": "key || shift", "sender": phone}),
            (tables.outbox, "player_id", history, {"id": "NULL", "address": phone}),
        ):
            values = {key: f"{key} + shift" for key in ("id", "player_id", "diary_id")} | changes
            names = [column.name for column in table.columns]
            db.execute(f"CREATE TEMP TABLE originals AS SELECT * FROM {table.name} WHERE {wanted}")
            db.execute(
                f"INSERT INTO {table.name} ({', '.join(names)}) SELECT {', '.join(values.get(n, n) for n in names)} "
                f"FROM shifts CROSS JOIN originals WHERE {owner} + shift <= {total}"
            )
            db.execute("DROP TABLE originals")
        db.execute("COMMIT")
