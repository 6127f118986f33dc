"""What goes wrong besides the kills."""

import os
import resource
import subprocess
from collections import Counter
from contextlib import contextmanager, suppress
from random import Random

from tests import process
from tests.servers import smtp, telegram, twilio

RATE = 0.12
_TWILIO = {
    "429": twilio.Fault(429, 20429),
    "4xx": twilio.Fault(400, 21408),
    "5xx": twilio.Fault(503),
    "5xx, accepted": twilio.Fault(500, accept=True),
    "time-out": twilio.Fault(hang=True),
    "time-out, accepted": twilio.Fault(hang=True, accept=True),
    "dropped, accepted": twilio.Fault(drop=True, accept=True),
}
_TELEGRAM = {
    "429": telegram.flood(1),
    "5xx": telegram.Fault(502, "Bad Gateway"),
    "time-out": telegram.Fault(hang=True),
    "time-out, accepted": telegram.Fault(hang=True, accept=True),
    "dropped, accepted": telegram.Fault(drop=True, accept=True),
}
_SMTP = {
    "MAIL": {"5xx": smtp.Fault("550 5.4.5 Over quota"), "4xx": smtp.Fault("421 4.7.0 Slow down")},
    "RCPT": {"4xx": smtp.Fault("450 4.2.0 Greylisted"), "time-out": smtp.Fault(hang=True)},
    "DATA": {
        "4xx": smtp.Fault(),
        "time-out": smtp.Fault(hang=True),
        "time-out, accepted": smtp.Fault(hang=True, accept=True),
        "dropped, accepted": smtp.Fault(drop=True, accept=True),
    },
}


class Weather:
    """The providers' faults. Every one is of a kind that passes, so every message can go in the end."""

    def __init__(self, world, seed):
        self.rate, self.counts, self._random = 0, Counter(), Random(seed)
        self.on_send = lambda: None
        world.twilio.chaos = lambda call: self._fault("Twilio", _TWILIO, 1, call == "create")
        world.smtp.chaos = lambda stage: self._fault("SMTP", _SMTP[stage], 1 / 2, stage == "DATA")
        world.telegram.chaos = lambda method: self._fault("Telegram", _TELEGRAM, 1 / 2, method.startswith("send"))

    def _fault(self, provider, faults, share, is_send):
        if is_send:
            self.on_send()
        if self._random.random() >= self.rate * share:
            return None
        name = self._random.choice(list(faults))
        self.counts[f"{provider} {name}"] += 1
        return faults[name]


@contextmanager
def locked(world):
    with world.connect() as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def small_disk(folder):
    """Put the folder on a file system of its own. Gives whether this user may."""
    folder.mkdir(mode=0o700)
    mount = ["mount", "-t", "tmpfs", "-o", "size=128m,mode=700", "tmpfs", folder]
    mounted = subprocess.run(mount, capture_output=True).returncode == 0
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", folder], check=True)


@contextmanager
def full_disk(world, victim):
    """Without a file system to fill, the processes are forbidden to write to any file."""
    if os.path.ismount(world.database.parent):
        ballast = world.database.with_name("ballast")
        with world.connect() as connection:
            # Otherwise the journal has room to spare.
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with ballast.open("wb", buffering=0) as file, suppress(OSError):
            while True:
                file.write(bytes(1 << 20))
        try:
            yield
        finally:
            ballast.unlink()
    else:
        usual = resource.prlimit(victim.pid, resource.RLIMIT_FSIZE)
        _limit_files(victim.pid, (0, usual[1]))
        yield
        _limit_files(victim.pid, usual)


def _limit_files(pid, limit):
    resource.prlimit(pid, resource.RLIMIT_FSIZE, limit)
    for child in process.children(pid):
        with suppress(ProcessLookupError):
            resource.prlimit(child, resource.RLIMIT_FSIZE, limit)
