"""One database, its stand-in providers and the processes that run on it, as seen from outside."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import bindparam, func, select, text, update

from service import settings
from service.store.context import Context, database_location
from service.store.tables import inbox, outbox, players
from tests import process
from tests.bench.providers import HOST, STALLED
from tests.servers.support import free_port, wait_until

ROOT = Path(__file__).parents[2]
CONNECTIONS = 32
SETTINGS = {
    "DARKDIARIES_MAIL_FROM": "diary@example.org",
    "DARKDIARIES_CONNECTIONS": str(CONNECTIONS),
    "DARKDIARIES_SMS_PER_SECOND": "1000000",
    "DARKDIARIES_MAIL_PER_SECOND": "1000000",
    "DARKDIARIES_TELEGRAM_PER_SECOND": "1000000",
    "DARKDIARIES_SMS_DAILY_CAP": "100000000",
    "DARKDIARIES_SMS_PLAYER_CAP": "10000",
    "DARKDIARIES_POLL_SECONDS": "0.5",
}
"""Pacing and caps are still kept, but never reached. The poll is only there to shorten the wait before a burst."""


@dataclass
class Cost:
    """What the processes spent in a block."""

    cpu: float = 0
    commits: int = 0


@dataclass(frozen=True)
class Burst:
    count: int
    began: float
    seconds: float
    received: list

    @property
    def rate(self):
        return self.count / self.seconds


def _ticks(pid):
    """The CPU time of a process and of all its children, living or ended."""
    ticks = 0
    with suppress(FileNotFoundError, ProcessLookupError):
        ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
        ticks += sum(map(_ticks, process.children(pid)))
    return ticks


class Stage:
    def __init__(self, stack, folder, providers, env, profile):
        self._stack, self.folder, self.providers, self._profile = stack, folder, providers, profile
        port, mail_port = free_port(), free_port()
        self.env = SETTINGS | providers.env | env
        self.env |= {
            "DARKDIARIES_PORT": str(port),
            "DARKDIARIES_PUBLIC_URL": f"http://{HOST}:{port}",
            "DARKDIARIES_SMTP_LISTEN": f"{HOST}:{mail_port}",
        }
        self.settings = settings.parse(process.environment(folder, self.env))
        self.context = Context(self.settings)
        if not self.settings.database_url:
            # Closing any handle on this file would drop SQLite's locks on it, so this one outlives the connections.
            self._wal_index = stack.enter_context(Path(f"{database_location(self.settings)}-shm").open("rb", 0))  # noqa: SIM115
        stack.enter_context(closing(self.context))
        self._pids, self._textbook, self._server = [], None, None
        self.missed = 0
        """Prompts that the product has not got to a provider exactly once."""

    def serve(self):
        self._server = self._stack.enter_context(process.serving(self.folder, self.env))
        self._pids.append(self._server.pid)
        self.settle()

    @property
    def pid(self):
        return self._server.pid

    def add_worker(self):
        log = self._start(process.COMMAND, "worker")[1]
        wait_until(lambda: "The worker is ready" in log.read_text(), 90)
        self.settle()

    def run_textbook(self, threads):
        self._textbook = self._start(sys.executable, "-m", "tests.bench.textbook", str(threads))[0]

    def run_bare(self):
        child, log = self._start(sys.executable, "-m", "tests.bench.bare")

        def is_up():
            assert child.poll() is None, log.read_text()
            with suppress(OSError), socket.create_connection((HOST, self.settings.port)):
                return True

        wait_until(is_up, 90)
        self.settle()

    def _start(self, *command):
        log = self.folder / f"{len(self._pids)}.log"
        env = process.environment(self.folder, self.env | {"PYTHONPATH": str(ROOT)})
        with log.open("wb") as out:
            child = subprocess.Popen(command, cwd=self.folder, env=env, stdin=subprocess.PIPE, stdout=out, stderr=out)
        self._stack.enter_context(child)
        self._stack.callback(child.terminate)
        self._pids.append(child.pid)
        return child, log

    def command(self, *args, **env):
        """Run `darkdiaries`, and return the seconds that it took."""
        began = time.perf_counter()
        done = process.run(self.folder, *args, settings=self.env | env)
        assert done.returncode == 0, done.stderr
        return time.perf_counter() - began

    def settle(self):
        """Wait until the processes have finished what they do at start-up."""

        def is_idle():
            before = self._cpu()
            time.sleep(0.15)
            return self._cpu() - before < 0.015

        wait_until(is_idle, 120)

    def _cpu(self):
        return sum(map(_ticks, self._pids)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field, of_children=False):
        """The server's VmRSS, which is its memory now, or VmHWM, which is the most that it has had."""
        pids = process.children(self.pid) if of_children else [self.pid]
        found = (re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()) for pid in pids)
        return sum(int(kilobytes[1]) for kilobytes in found) / 1000

    def _commits(self):
        """A count that each transaction that writes puts up by one: the WAL index's iChange, or PostgreSQL's xid."""
        if self.settings.database_url:
            return int(self.rows(text("SELECT pg_snapshot_xmax(pg_current_snapshot())::text"))[0][0])
        return int.from_bytes(os.pread(self._wal_index.fileno(), 4, 8), sys.byteorder)

    @contextmanager
    def timed(self):
        with self._profiled():
            cost, cpu, commits = Cost(), self._cpu(), self._commits()
            yield cost
            cost.cpu, cost.commits = self._cpu() - cpu, self._commits() - commits

    @contextmanager
    def _profiled(self):
        if not (self._profile and self._server):
            yield
            return
        stacks = self.folder / "stacks"
        options = ["--pid", str(self._server.pid), "--format", "raw", "--output", stacks, "--nonblocking", "--function"]
        options += ["--gil", "--subprocesses", "--rate", "400"]
        with subprocess.Popen(["py-spy", "record", *options], stdout=subprocess.PIPE) as spy:
            assert spy.stdout.readline(), "py-spy could not attach"
            try:
                yield
            finally:
                spy.send_signal(signal.SIGINT)
                spy.communicate()
        with self._profile.open("a") as profile:
            profile.write(stacks.read_text() if stacks.exists() else "")

    def rows(self, query):
        with self.context.read() as work:
            return work.connection.execute(query).all()

    def players(self, ids):
        with self.context.read() as work:
            return work.players(ids)

    def drain(self, expected):
        """When at least `expected` messages had been received and all were recorded, and those messages."""
        self.providers.wait_for(expected)
        owed = [select(table.c.id).where(table.c.due_at.is_not(None)).limit(1) for table in (inbox, outbox)]
        deadline = time.monotonic() + STALLED
        while any(map(self.rows, owed)) and time.monotonic() < deadline:
            time.sleep(0.003)
        return time.time(), self.providers.take()

    def wait_until_idle(self, address):
        """Until nothing from this address waits to be read, and nothing to it to be sent."""
        unread = select(inbox.c.id).where(inbox.c.due_at.is_not(None), inbox.c.sender == address)
        unsent = select(outbox.c.id).where(outbox.c.due_at.is_not(None), outbox.c.address == address)
        wait_until(lambda: not self.rows(unread.union(unsent)), 900)

    def make_due(self, ids):
        if self._textbook:
            self._textbook.stdin.write(f"{' '.join(map(str, ids))}\n".encode())
            self._textbook.stdin.flush()
        else:
            due = update(players).where(players.c.id == bindparam("this")).values(due_at=time.time())
            self.context.write(lambda work: work.connection.execute(due, [{"this": one} for one in ids]))

    def prompt(self, ids, others=0, meanwhile=lambda: None):
        """Have these players' prompts fall due at once. As many as `others` messages that are not prompts go too.

        The clock runs from the moment at which the first was taken up, so the wait for a poll is left out.
        """
        before = self.rows(select(func.max(outbox.c.id)))[0][0] or 0
        self.make_due(ids)
        meanwhile()
        ended, received = self.drain(len(ids) + others)
        columns = outbox.c["player_id", "address", "kind", "state", "written_at"]
        written = self.rows(select(*columns).where(outbox.c.id > before))
        prompts = [row for row in written if row.kind == "prompt"]
        assert prompts, "nothing was dealt:\n" + "".join(log.read_text() for log in self.folder.glob("*.log"))
        arrived = Counter(address for _, address, _ in received)
        arrived.subtract(row.address for row in written if row.kind != "prompt")
        good = Counter(row.player_id for row in prompts if row.state == "sent" and arrived[row.address] == 1)
        missed = sum(good[one] != 1 for one in ids)
        assert not (missed and self._textbook), f"the baseline missed {missed} prompts"
        self.missed += missed
        began = min(row.written_at for row in prompts)
        return Burst(len(ids), began, ended - began, received)
