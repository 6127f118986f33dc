"""The run, and the audit that follows it."""

import re
import signal
import threading
import time
from collections import Counter, defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import count, cycle
from random import Random

from service import settings
from service.store import bundles
from service.store.context import Context
from tests import process
from tests.chaos import ambush, faults, setbacks
from tests.chaos.days import Days
from tests.chaos.victim import Victim
from tests.chaos.world import STORY, World, leaks
from tests.servers.support import wait_until

PHASES = ("intake", "dealing", "sending")
RARER_PHASES = ("packing", *ambush.WITH_DEALER)
MOST_COPIES = 3
_SETTINGS = {"PROVIDER_TIMEOUT": 0.5, "SMS_DAILY_CAP": 100_000, "SMS_PLAYER_CAP": 10_000}
_FAST_PACE = {"DARKDIARIES_MAIL_PER_SECOND": "300"}
"""At which a child process deals."""
_NEW_DAY = ("dealing", *RARER_PHASES)
_SETTLING_SECONDS = 180
_SAME_DATE = """SELECT 1 FROM pages WHERE page_json(data, packed) ->> 'final' IS NOT 1
    GROUP BY diary_id, date HAVING count(*) > 1"""
_PAGELESS = "SELECT 1 FROM passages LEFT JOIN pages USING (diary_id, number) WHERE date IS NULL"
_CHAT_LETTERS = "SELECT * FROM outbox WHERE channel = 'telegram'"
_CHAT_RETRIES = "Telegram letters cut off three times, then sent by `retry`"


@dataclass
class Report:
    kills: Counter = field(default_factory=Counter)
    figures: Counter = field(default_factory=Counter)
    broken: Counter = field(default_factory=Counter)
    """How often each promise was broken."""
    log: str = ""


class Writer(threading.Thread):
    """A player who writes numbered paragraphs, each offered until it is acknowledged, as a provider would."""

    def __init__(self, person, seed):
        super().__init__(daemon=True)
        self.person, self.done, self._random = person, threading.Event(), Random(seed)
        self.acknowledged, self.missed, self.refusals, self.replays = [], [], 0, 0

    def run(self):
        person, random, sent = self.person, self._random, []
        for number in count():
            if self.done.wait(random.uniform(0, 0.8)):
                return
            kind = random.choices(("story", "play", "command", "replay", "missed"), (5, 2, 3, 1, 1))[0]
            story = f"{STORY} {number} was here."
            if kind == "missed" and person.route == "webhook":
                person.write(story)
                self.missed.append(number)
            elif kind == "replay" and sent:
                self.replays += person.send(random.choice(sent))
            else:
                sent.append(person.write({"command": "SHEET", "play": f"1 2 {story}"}.get(kind, story)))
                while not person.send(sent[-1]):
                    self.refusals += 1
                    time.sleep(0.1)
                self.acknowledged += [number] * (kind != "command")


class Run:
    def __init__(self, world, seed):
        self.world, self.random, self.report = world, Random(seed), Report()
        self.weather, self.days, self.victim = faults.Weather(world, seed), Days(world), None

    def start(self, phase=None, **env):
        victim = self.victim = Victim(self.world.folder, self.world.env | env, phase, self.random.random())
        wait_until(lambda: victim.is_up or victim.is_dead, 60)
        return victim

    def end(self, number=signal.SIGKILL):
        victim, self.victim = self.victim, None
        code = victim.end(number)
        self.report.log += victim.log.decode().replace("\0", "")
        if code != (-number if number == signal.SIGKILL else 0):
            self.report.broken[f"exits with code {code}, when sent {number.name}"] += 1

    def gather(self):
        world = self.world
        self.start(DARKDIARIES_PROVIDER_TIMEOUT="20")
        wait_until(world.is_watching)
        people = [world.phone(), world.phone(), world.chat(), *map(world.mailbox, ("hook", "listener", "imap"))]
        writers = [Writer(person.join(), self.random.random()) for person in people]
        self.end(signal.SIGTERM)
        return writers

    def life(self, aim):
        if aim in _NEW_DAY and self.days.is_dealt:
            self.days.turn(due_in=self.random.uniform(0, 0.6))
        has_dealer = aim in ambush.WITH_DEALER or (aim != "dealing" and self.random.random() < 0.5)
        self.report.figures["lives at a pace that has a child deal"] += has_dealer
        born, sends = time.time(), count(-self.random.randint(0, 3))
        victim = self.start(aim, **(_FAST_PACE if has_dealer else {}))
        if aim == "sending":
            self.weather.on_send = lambda: next(sends) or victim.kill()
        if aim in ("locked", "full"):
            victim.live(0.3)
            with faults.locked(self.world) if aim == "locked" else faults.full_disk(self.world, victim):
                # The service must come to feel it, and then carry on in the same life.
                wait_until(lambda: b"the database cannot be used" in victim.log)
                victim.live(0.7)
            self.report.figures["spells of a locked database" if aim == "locked" else "spells of a full disk"] += 1
            stored = self.world.rows("SELECT max(id) FROM inbox")[0][0]
            wait_until(lambda: self.world.rows("SELECT 1 FROM inbox WHERE id > ? AND state = 'done'", stored))
        if aim == "packing":
            victim.live(2.5)
        if aim in _NEW_DAY:
            # Nothing is dealt until all that came meanwhile has been read.
            wait_until(lambda: victim.is_dead or self.days.is_dealt, _SETTLING_SECONDS)
        else:
            victim.live(2.5 if aim in PHASES else self.random.uniform(0.1, 1.5))
        self.weather.on_send = lambda: None
        self.end()
        # A claim lasts four time-outs.
        leased_since = born + 4 * _SETTINGS["PROVIDER_TIMEOUT"]
        in_flight = self.world.rows("SELECT 1 FROM outbox WHERE state = 'sending' AND due_at > ?", leased_since)
        self.report.kills[aim if victim.was_hit else "sending" if in_flight else "elsewhere"] += 1

    def settle(self, writers):
        """The weather clears, and the service has time to do all that it owes."""
        world, self.weather.rate = self.world, 0
        self.start(DARKDIARIES_PROVIDER_TIMEOUT="5")
        for writer in writers:
            writer.done.set()
        for writer in writers:
            writer.join(60)

        def is_settled():
            time.sleep(0.2)
            filed = all({*w.acknowledged, *w.missed} <= set(_filed(w)) for w in writers)
            return filed and self.days.is_dealt and world.is_quiet()

        with suppress(TimeoutError):
            wait_until(is_settled, _SETTLING_SECONDS)
            # Nobody can know that a mail which was cut off three times never went. The operator may send it again.
            copies, given_up = _copies(world), world.rows("SELECT * FROM outbox WHERE token NOT NULL AND strikes >= 3")
            never = [str(row["id"]) for row in given_up if not copies[row["token"]]]
            self.report.figures["mails cut off three times, then sent by `retry`"] = len(never)
            cut_off = world.rows(f"{_CHAT_LETTERS} AND strikes >= 3 AND state != 'sent'")
            self.report.figures[_CHAT_RETRIES] = len(cut_off)
            never += [str(row["id"]) for row in cut_off]
            if never:
                process.run(world.folder, "retry", "failed", *never, settings=world.settings).check_returncode()
                wait_until(is_settled, _SETTLING_SECONDS)
        self.end(signal.SIGTERM)

    def audit(self, writers):
        world, figures, broken = self.world, self.report.figures, self.report.broken
        for writer in writers:
            filed = _filed(writer)
            broken["messages lost"] += len({*writer.acknowledged, *writer.missed} - set(filed))
            broken["messages filed twice"] += len(filed) - len(set(filed))
            in_turn = [number for number in filed if number not in writer.missed]
            broken["diaries out of order"] += in_turn != sorted(in_turn)
            figures[f"paragraphs acknowledged by {writer.person.route}"] += len(writer.acknowledged)
            figures["paragraphs left to the catch-up"] += len(writer.missed)
            figures["offers refused or cut off"] += writer.refusals
            figures["replays"] += writer.replays
        broken["messages unread or set aside"] += len(world.rows("SELECT 1 FROM inbox WHERE state != 'done'"))

        self.days.count_hands()
        broken["hands dealt twice"] += self.days.dealt_twice + len(world.rows(_SAME_DATE))
        broken["hands never dealt"] += self.days.not_dealt
        figures["days"], figures["hands dealt"] = self.days.passed, self.days.dealt

        texts, copies = Counter(int(text.callback.rpartition("=")[2]) for text in world.twilio.sent), _copies(world)
        rows = world.rows("SELECT * FROM outbox")
        chatted = self._audit_chats()
        unsent = [row for row in rows if not (texts[row["id"]] or copies[row["token"]] or row["id"] in chatted)]
        outdated = [row for row in unsent if "newer page" in (row["problem"] or "")]
        broken["owed messages never sent"] += len(unsent) - len(outdated)
        broken["texts sent twice"] += sum(times > 1 for times in texts.values())
        broken[f"mails sent over {MOST_COPIES} times"] += sum(times > MOST_COPIES for times in copies.values())
        figures["messages dropped because a newer page had gone"] = len(outdated)
        figures["texts sent"], figures["mails sent"] = len(texts), len(copies)
        figures.update(f"mails that came {times} times" for times in copies.values() if times > 1)
        figures.update(self.weather.counts)

    def audit_old_data(self, writers):
        """Whatever has been bundled or packed must still be there."""
        world, figures, broken = self.world, self.report.figures, self.report.broken
        with closing(Context(settings.parse(world.env), create=False)) as context, context.read() as work:
            kept = {row["id"]: bundles.contents(work, row["id"]) for row in world.rows("SELECT id FROM bundles")}
        arrived = defaultdict(bytes)
        for table, column in (("inbox", "raw"), ("outbox", "letter")):
            for row in world.rows(f"SELECT * FROM {table}"):
                content = row[column] or kept.get(row["bundle_id"], {}).get(f"{table}/{row['id']}", b"")
                broken["messages missing from their bundles"] += not content
                figures["messages bundled"] += bool(row["bundle_id"])
                if table == "inbox":
                    arrived[row["sender"]] += content
        for writer in writers:
            numbers = re.findall(rf"{STORY}(?: |\+|%20)(\d+)".encode(), arrived[writer.person.address])
            broken["messages not kept as they came"] += len(set(_filed(writer)) - set(map(int, numbers)))
        broken["pages lost from under their stories"] += len(world.rows(_PAGELESS))
        figures["pages packed"] = len(world.rows("SELECT 1 FROM pages WHERE packed NOT NULL"))

    def _audit_chats(self):
        """Gives the letters that arrived whole. Only an attempt that was cut off may leave a copy, of two messages."""
        figures, letters = self.report.figures, self.world.rows(_CHAT_LETTERS)
        arrived = {(str(sent.to), str(sent.json["message_id"])) for sent in self.world.telegram.sent}
        parts = {row["id"]: {(row["address"], one) for one in (row["provider_id"] or "").split()} for row in letters}
        copies = len(arrived.difference(*parts.values()))
        cut_off = sum(row["strikes"] for row in letters) + MOST_COPIES * figures[_CHAT_RETRIES]
        self.report.broken["Telegram messages repeated without cause"] += max(0, copies - 2 * cut_off)
        figures["Telegram messages sent"], figures["Telegram messages that were copies"] = len(arrived), copies
        return {row["id"] for row in letters if row["state"] == "sent" and set() < parts[row["id"]] <= arrived}


def _filed(writer):
    return [int(number) for text in writer.person.passages for number in re.findall(rf"{STORY} (\d+)", text)]


def _copies(world):
    return Counter(re.search(rb"Message-ID: <(\w+)@", mail.raw)[1].decode() for mail in world.smtp.mails)


def play(folder, seed, kills, each, progress=lambda report: None):
    """Kill the service at least `kills` times, and go on until `each` have landed in every phase.

    A quarter of that will do in the rarer ones.
    """
    wanted = Counter(PHASES * each + RARER_PHASES * max(1, each // 4))
    with World(folder, with_bot=True, **_SETTINGS) as world:
        run, writers = Run(world, seed), []
        try:
            writers = run.gather()
            for writer in writers:
                writer.start()
            run.weather.rate, landed = faults.RATE, run.report.kills
            aims = cycle([*PHASES, "full", *RARER_PHASES, *PHASES, "locked", *PHASES, "anywhere"])
            while landed.total() < 3 * kills and (landed.total() < kills or wanted - landed):
                run.life(next(aims) if landed.total() < kills else run.random.choice(list(wanted - landed)))
                progress(run.report)
            run.settle(writers)
            run.audit(writers)
            run.audit_old_data(writers)
            for setback in (setbacks.restore, setbacks.outage):
                setback(run, [writer.person for writer in writers])
        finally:
            for writer in writers:
                writer.done.set()
            if run.victim:
                run.end()
            (world.folder / "serve.log").write_text(run.report.log)
        run.report.broken["private lines in the log"] += len(leaks(run.report.log))
        run.report.broken["phases with too few kills"] += len(wanted - run.report.kills)
        return run.report
