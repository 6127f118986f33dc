"""The most that one player can ask for, and what it costs the server and everyone else."""

import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import requests
from sqlalchemy import func, select

from service.store import pictures, tables
from tests.bench import load, seed
from tests.bench.bench import WARM_UP
from tests.bench.report import Figure

_SECRET = "bench-secret-bench-secret"
_JSON = {"Content-Type": "application/json"}


def _all_megabytes(pid):
    """Of a process and its children, with each shared page counted once."""
    total = 0
    with suppress(OSError, TypeError):
        total = int(re.search(r"Pss:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1000
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(_all_megabytes, children.read_text().split()))
    return total


@contextmanager
def _watched(stage, other, name, figures):
    """Meanwhile another player asks for HELP twice a second, and memory is sampled."""
    done, most, asked = threading.Event(), [0], []

    def watch():
        while not done.wait(0.5):
            most.append(_all_megabytes(stage.pid))
            asked.append(load.send(stage.settings, "email", [load.reply(other, "HELP")], clients=1).began)

    with ThreadPoolExecutor(1) as pool:
        watcher, began = pool.submit(watch), time.time()
        try:
            yield
        finally:
            done.set()
    watcher.result()
    ended, received = stage.drain(len(asked))
    answered = [at for at, address, _ in received if address == "player2@example.org"]
    assert len(answered) == len(asked), _account_for(stage, "player2@example.org", len(asked), len(answered))
    waits = [at - since for at, since in zip(answered, asked, strict=True)]
    figures += [
        Figure(f"{name}_seconds", ended - began, "s"),
        Figure(f"{name}_serve_mb", stage.megabytes("VmHWM"), "MB at most, so far"),
        Figure(f"{name}_all_mb", max(most), "MB at most, with its children"),
        Figure(f"{name}_others_wait_seconds", max(waits, default=0), "s at most for another's answer"),
    ]


def _account_for(stage, address, asked, answered):
    inbox, outbox = tables.inbox.c, tables.outbox.c
    came, went = inbox["state", "reason"], outbox["kind", "state", "problem"]
    received = stage.rows(select(*came, func.count()).where(inbox.sender == address).group_by(*came))
    sent = stage.rows(select(*went, func.count()).where(outbox.address == address).group_by(*went))
    return f"{answered} answers to {asked}. In: {received}. Out: {sent}.\n{(stage.folder / 'serve.log').read_text()}"


def _add_photos(days, work):
    has_one = set(work.connection.scalars(select(tables.photos.c.number)))
    for number in set(range(1, days + 1)) - has_one:
        pictures.add(work, 1, number, seed.photo(), None)


@contextmanager
def _staged(bench, days, **env):
    """A day has been dealt by mail. Gives the prompts of player 1, who has a photo on every page, and of another."""
    keeper = seed.Crowd(1, days=(days, days), in_full=True)
    with bench.stage(keeper, seed.Crowd(WARM_UP), channel="email", keep=True) as stage:
        stage.context.write(partial(_add_photos, days))
        stage.env |= env
        stage.serve()
        prompts = {address: raw for _, address, raw in stage.prompt(range(1, WARM_UP + 2)).received}
        yield stage, prompts["player1@example.org"], prompts["player2@example.org"]


def big_book(bench):
    """A PDF of 365 photos, mailed in volumes by a service that has no public address."""
    unlinked = dict.fromkeys(("DARKDIARIES_PUBLIC_URL", "DARKDIARIES_SMS_FROM", "DARKDIARIES_TWILIO_URL"))
    unlinked |= dict.fromkeys(("TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN"))
    figures = []
    with _staged(bench, bench.size(365), **unlinked) as (stage, keepers, others):
        with _watched(stage, others, "book", figures):
            load.send(stage.settings, "email", [load.reply(keepers, "EXPORT PDF")], clients=1)
            stage.wait_until_idle("player1@example.org")
        yield from figures


def big_mail(bench):
    """Two mails of over 20 MB running, each with as many photos as fit, by each way that a mail can be handed to us."""
    photo = seed.camera_jpeg()
    photos = [(f"{number}.jpg", photo) for number in range(bench.size(17_500_000) // len(photo))]
    ways = {
        "smtp": None,
        "raw": lambda raw: {"data": raw, "headers": {"Content-Type": "message/rfc822"}},
        "multipart": lambda raw: {"files": {"email": (None, raw)}},
        "form": lambda raw: {"data": {"body-mime": raw}},
        "json": lambda raw: {"data": json.dumps({"RawEmail": raw.decode()}), "headers": _JSON},
    }
    for way, posted in ways.items():
        with _staged(bench, 1, DARKDIARIES_MAIL_HOOK_SECRET=_SECRET) as (stage, keepers, others):
            figures, url = [], f"{stage.settings.public_url}/hooks/mail"
            if posted:
                mails = (load.webmail_reply(load.unstuffed(keepers), seed.story(), photos) for _ in range(2))
                posts = [requests.Request("POST", url, auth=("", _SECRET), **posted(one.as_bytes())) for one in mails]
                calls = [partial(_post, post.prepare()) for post in posts]
            else:
                mails = [load.reply(keepers, seed.story(), photos) for _ in range(2)]
                calls = [partial(load.send, stage.settings, "email", [mail], clients=1) for mail in mails]
            with _watched(stage, others, f"big_mail_{way}", figures):
                for call in calls:
                    call()
                stage.wait_until_idle("player1@example.org")
            yield from figures


def _post(request):
    with requests.Session() as session:
        session.trust_env = False
        session.send(request, timeout=60).raise_for_status()


def hanging_mms(bench):
    """The longest wait for another player's receipt, while 1 and then 40 players' pictures hang at Twilio."""
    with bench.stage(seed.Crowd(2 * WARM_UP)) as stage:
        stage.serve()
        stage.prompt(range(1, 2 * WARM_UP + 1))
        phones = (player.contacts[0].address for player in stage.players(range(1, 2 * WARM_UP + 1)))
        picture = {"NumMedia": "1", "MediaUrl0": f"{stage.settings.twilio_url}/Media/ME1"}
        for more, total in ((1, 1), (39, 40)):
            texts = [load.webhook(stage.settings, phone, "The door.", **picture) for phone in islice(phones, more)]
            load.send(stage.settings, "sms", texts)
            waits = [_wait_for_receipt(stage, phone) for phone in islice(phones, 20)]
            unread = stage.rows(select(func.count()).where(tables.inbox.c.due_at.is_not(None)))
            assert unread == [(total,)], "a picture did not hang"
            yield Figure(f"behind_{total}_mms_seconds", max(waits), "s at most for another's receipt")


def _wait_for_receipt(stage, phone):
    asked = load.send(stage.settings, "sms", [load.webhook(stage.settings, phone, f"1 2 {seed.story()}")], clients=1)
    while True:
        stage.providers.wait_for(1)
        received = stage.providers.take()
        assert received, "a receipt was not sent"
        if answers := [at for at, address, _ in received if address == phone]:
            return answers[0] - asked.began
