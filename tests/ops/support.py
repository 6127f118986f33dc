import subprocess
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.error import HTTPError

from sqlalchemy import insert, select, update

from service.settings import Settings
from service.store import tables
from tests.process import COMMAND, environment, fetch
from tests.room import Room
from tests.servers.support import wait_until

SECRET = "a-secret-of-some-length"
QUICK = {
    "DARKDIARIES_POLL_SECONDS": "0.2",
    "DARKDIARIES_SMS_PER_SECOND": "1000",
    "DARKDIARIES_MAIL_PER_SECOND": "1000",
}


def rows(context, query):
    with context.read() as work:
        return work.connection.execute(query).all()


def execute(context, statement):
    context.write(lambda work: work.connection.execute(statement))


def healthz(server):
    try:
        with fetch(f"{server.url}/healthz", timeout=30) as answer:
            return answer.status, answer.read().decode()
    except HTTPError as answer:
        with answer:
            return answer.status, answer.read().decode()


@contextmanager
def working(folder, settings, name="worker"):
    """`darkdiaries worker`, until the block ends. Its output goes to its `log`."""
    log = Path(folder, f"{name}.log")
    with log.open("wb") as out:
        env = environment(folder, settings)
        worker = subprocess.Popen([COMMAND, "worker"], cwd=folder, env=env, stdout=out, stderr=out)
    worker.log = log
    try:
        wait_until(lambda: "is ready" in log.read_text() or worker.poll() is not None, 90)
        assert worker.poll() is None, log.read_text()
        yield worker
    finally:
        worker.terminate()
        try:
            worker.wait(60)
        finally:
            worker.kill()


@contextmanager
def crowd(folder, database_url, addresses):
    """Gives a `Context` whose players, numbered from 1, have not had today's hand. None is due until `make_due`."""
    now = datetime.now(UTC)
    room = Room(Settings(data_dir=Path(folder, "data"), database_url=database_url), "diaries")
    with closing(room.context):
        room.clock(now - timedelta(days=2))
        room.phone().join().say("QS 7H")
        # It is noon there, so no run of a test meets midnight or the quiet hours.
        local = {"zone": f"Etc/GMT{now.hour - 12:+}", "minute": 0, "due_at": None, "digest_day": None}

        def multiply(work):
            run = work.connection.execute
            player, diary, page, contact = (
                run(select(table)).one()._asdict()
                for table in (tables.players, tables.diaries, tables.pages, tables.contacts)
            )
            for table in (tables.contacts, tables.outbox, tables.inbox):
                run(table.delete())
            more = range(2, len(addresses) + 1)
            del player["id"], diary["id"]
            for table, copies in (
                (tables.players, [player | {"diary_id": n} for n in more]),
                (tables.diaries, [diary | {"player_id": n} for n in more]),
                (tables.pages, [page | {"diary_id": n} for n in more]),
            ):
                if copies:
                    run(insert(table), copies)
            ways = [
                {"player_id": n, "address": address, "channel": "email" if "@" in address else "sms"}
                for n, address in enumerate(addresses, 1)
            ]
            run(insert(tables.contacts), [contact | way for way in ways])
            run(update(tables.players).values(local))

        room.context.write(multiply)
        yield room.context


def make_due(context, first=1, last=10**6, at=None):
    these = update(tables.players).where(tables.players.c.id.between(first, last))
    execute(context, these.values(due_at=at or time.time()))


def phones(count):
    return [f"+1{202 + number // 100}55501{number % 100:02}" for number in range(count)]
