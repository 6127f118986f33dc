"""A real Redis that keeps nothing on disk."""

import shutil
import subprocess
from contextlib import contextmanager

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.servers.support import HOST, free_port, wait_until

PROGRAM = shutil.which("redis-server")
PASSWORD = "speak-friend"


class Redis:
    def __enter__(self):
        self.port = free_port()
        self.url = f"redis://:{PASSWORD}@{HOST}:{self.port}/0"
        self.env = {"DARKDIARIES_BROKER_URL": self.url}
        self._start()
        return self

    def __exit__(self, *_):
        self._kill()

    @contextmanager
    def down(self):
        """Kill it. When the block ends it is back, with everything forgotten."""
        self._kill()
        try:
            yield
        finally:
            self._start()

    def queues(self):
        """The length of each queue that holds anything."""
        with self._client() as client:
            return {key: client.llen(key) for key in client.scan_iter(_type="list")}

    def _client(self):
        return redis.Redis(HOST, self.port, password=PASSWORD, decode_responses=True, retry=Retry(NoBackoff(), 0))

    def _start(self):
        command = [PROGRAM, "--bind", HOST, "--port", str(self.port), "--save", "", "--requirepass", PASSWORD]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(self._is_up)

    def _is_up(self):
        assert self.process.poll() is None, "Redis did not start"
        try:
            with self._client() as client:
                return client.ping()
        except redis.ConnectionError:
            return False

    def _kill(self):
        self.process.kill()
        self.process.wait()
