"""The real `darkdiaries` command, in a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.servers.support import free_port, wait_until

COMMAND = str(Path(sys.executable).with_name("darkdiaries"))
fetch = build_opener(ProxyHandler({})).open


def environment(folder, settings):
    """This process's environment, less any real settings of the product."""
    plain = {name: value for name, value in os.environ.items() if not name.startswith(("DARKDIARIES_", "TWILIO_"))}
    folders = {"DARKDIARIES_DATA_DIR": str(Path(folder, "data")), "XDG_CONFIG_HOME": str(Path(folder, "config"))}
    return {name: value for name, value in (plain | folders | settings).items() if value is not None}


def run(folder, *args, settings=None, typed=None, command=COMMAND):
    env = environment(folder, settings or {})
    return subprocess.run([command, *args], cwd=folder, env=env, input=typed, capture_output=True, text=True)


def children(pid):
    """The ids of the processes that this one has started. Only Linux lists them."""
    found = []
    for of_a_thread in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(FileNotFoundError, ProcessLookupError):
            found += map(int, of_a_thread.read_text().split())
    return found


@contextmanager
def serving(folder, settings=None, command=COMMAND, options=()):
    """`darkdiaries serve`, until the block ends. It has a `url`, and its output goes to serve.log in the folder."""
    settings = {"DARKDIARIES_PORT": str(free_port())} | (settings or {})
    log = Path(folder, "serve.log")
    with log.open("ab") as out:
        env = environment(folder, settings)
        server = subprocess.Popen([command, "serve", *options], cwd=folder, env=env, stdout=out, stderr=out)
    server.url = f"http://127.0.0.1:{settings['DARKDIARIES_PORT']}"

    def is_up():
        assert server.poll() is None, log.read_text()
        with suppress(OSError), fetch(f"{server.url}/static/icon.svg", timeout=5):
            return True

    try:
        wait_until(is_up, 90)
        yield server
    finally:
        server.terminate()
        try:
            server.wait(60)
        finally:
            server.kill()
