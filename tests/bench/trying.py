"""The two ways to try the game with no provider: the practice room and the terminal."""

import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path

import requests
from sqlalchemy import update

from service.channels.local import TERMINAL
from service.settings import Settings
from service.store import tables
from service.store.context import Context
from tests import process
from tests.bench import load, seed
from tests.bench.report import Figure

_DAYS_TIMED = 7
_PHONE = "+15550000001"


class _Times:
    def __init__(self):
        self._waits = defaultdict(list)

    @contextmanager
    def of(self, name):
        began = time.perf_counter()
        yield
        self._waits[name].append(1000 * (time.perf_counter() - began))

    def figures(self, pattern):
        for name, waits in self._waits.items():
            yield Figure(pattern.format(name), statistics.median(waits), f"ms; the slowest took {max(waits):.0f}")


@contextmanager
def _seeded(name, days, players, change):
    """A folder whose database of this name has these diaries, with all their messages."""
    with tempfile.TemporaryDirectory() as folder:
        with closing(Context(Settings(data_dir=Path(folder, "data")), name)) as context:
            seed.populate(context, seed.Crowd(players, days=(days, days), archive=True, in_full=True))
            change(context)
        yield folder


def practice_room(bench):
    """Each call of the room's page, over a week, with a phone and a mailbox whose diaries have 1 and 3,650 pages."""
    for days in bench.sizes(1, 3650):
        times = _Times()
        with _seeded("practice", days, 2, lambda context: seed.move_to_mail(context, one_in=2)) as folder:
            began = time.perf_counter()
            with process.serving(folder) as server, requests.Session() as browser:
                yield Figure(f"room_start_{days}_seconds", time.perf_counter() - began, "s")
                browser.trust_env = False
                for _ in range(_DAYS_TIMED):
                    _day_in_the_room(browser, server.url, times)
        yield from times.figures(f"room_{{}}_{days}_ms")


def _day_in_the_room(browser, site, times):
    def call(name, method, path, **sent):
        with times.of(name):
            answer = browser.request(method, f"{site}{path}", timeout=60, **sent)
        answer.raise_for_status()
        return answer

    call("stack", "POST", "/practice/stack", json={"cards": ["QS", "7H", "3C"] * 4})
    dealt = call("next_day", "POST", "/practice/clock", json={"days": 1}).json()["messages"]
    prompt = [message["raw"] for message in dealt if "raw" in message][-1]
    call("page", "GET", "/")
    call("history", "GET", "/practice/history")
    call("guide", "GET", "/practice/guide", params={"address": _PHONE})
    texted = call("text", "POST", "/practice/sms", json={"from": _PHONE, "text": f"1 2 {seed.story()}"})
    mail = load.webmail_reply(prompt.encode(), f"1 2 {seed.story()}").as_bytes()
    mailed = call("mail", "POST", "/practice/mail", data=mail)
    assert all(answer.json()["messages"] for answer in (texted, mailed))


def _move_to_the_terminal(context):
    moved = update(tables.contacts).values(channel=TERMINAL.key, address="terminal")
    context.write(lambda work: work.connection.execute(moved))


def terminal(bench):
    """`darkdiaries play`, from each line to the next prompt, over a week, on diaries of 1 and 3,650 pages."""
    for days in bench.sizes(1, 3650):
        times = _Times()
        with _seeded("terminal", days, 1, _move_to_the_terminal) as folder:
            options = {"cwd": folder, "env": process.environment(folder, {}), "bufsize": 0}
            with subprocess.Popen(
                [process.COMMAND, "play"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
            ) as play:
                with times.of("start"):
                    _read_to_prompt(play)
                for _ in range(_DAYS_TIMED):
                    for name, line in {"next": "NEXT", "turn": f"1 2 {seed.story()}", "digest": "DIGEST"}.items():
                        with times.of(name):
                            play.stdin.write(f"{line}\n".encode())
                            _read_to_prompt(play)
        yield from times.figures(f"terminal_{{}}_{days}_ms")


def _read_to_prompt(play):
    shown = b"\n"
    while not shown.endswith(b"\n> "):
        more = play.stdout.read(65536)
        assert more, shown
        shown += more
