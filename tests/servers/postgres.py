"""A real PostgreSQL in a temporary folder, which hands out new databases."""

import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg

from service.store import database, schema
from tests.servers.support import HOST, free_port, wait_until

_DEBIAN = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
PROGRAM = shutil.which("postgres", path=os.pathsep.join([os.environ.get("PATH", ""), *_DEBIAN]))
USER, PASSWORD = "diaries", "open-sesame"


class Postgres:
    """Unless it is `durable`, it never waits for the disk."""

    def __init__(self, durable=False):
        self._options = [] if durable else ["-F", "--full_page_writes=off"]
        self._names = (f"diaries_{number}" for number in itertools.count())
        self.port = free_port()

    def __enter__(self):
        with ExitStack() as stack:
            # Not pytest's folder, which is private to its owner.
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="postgres-")))
            self._initialise()
            self._start()
            stack.callback(self._stop)
            self._run("CREATE DATABASE migrated")
            with closing(database.connect(self.url("migrated"))) as template:
                template.write(schema.upgrade)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def url(self, name):
        return f"postgresql://{USER}:{PASSWORD}@{HOST}:{self.port}/{name}"

    @contextmanager
    def database(self, template="migrated"):
        """The URL of a database with no rows; from "template0", with no tables either."""
        name = next(self._names)
        self._run(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield self.url(name)
        finally:
            self._run(f"DROP DATABASE {name} WITH (FORCE)")

    @contextmanager
    def down(self):
        """Drop every connection, and take none until the block ends."""
        self._stop()
        try:
            yield
        finally:
            self._start()

    def _run(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _initialise(self):
        self._as_owner = {"cwd": self._folder}
        (self._folder / "password").write_text(PASSWORD)
        # PostgreSQL will not run as root.
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self._as_owner |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self._folder, self._folder / "password"):
                os.chown(path, nobody.pw_uid, -1)
        options = ["-U", USER, "--pwfile=password", "--auth=password", "-E", "UTF8", "--no-locale", "--no-sync"]
        initdb = Path(PROGRAM).resolve().with_name("initdb")
        subprocess.run([initdb, "-D", "data", *options], check=True, stdout=subprocess.DEVNULL, **self._as_owner)

    def _start(self):
        command = [PROGRAM, "-D", "data", "-h", HOST, "-p", str(self.port), "-k", "", *self._options]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **self._as_owner)
        wait_until(self._is_up, 60)

    def _is_up(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        try:
            self._run("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def _stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()
