import asyncio
import itertools
import os
import random
import socket
import ssl
import threading
import time
from contextlib import contextmanager, suppress

import trustme

HOST = "127.0.0.1"
PORTS = range(20000, 32768)
"""Below those that the system gives to connections, and to servers that ask for any port."""


def ports_of(worker, workers):
    """A share of PORTS that no other pytest worker has, in an order that another run is unlikely to have."""
    share = PORTS[int(worker.removeprefix("gw")) :: int(workers)]
    return random.SystemRandom().sample(share, len(share))


_ours = ports_of(os.environ.get("PYTEST_XDIST_WORKER", "gw0"), os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
_in_turn = itertools.cycle(_ours)


def free_port():
    """One that stays free until the caller uses it, however much later that is."""
    for port in itertools.islice(_in_turn, len(_ours)):
        with suppress(OSError), socket.socket() as probe:
            probe.bind((HOST, port))
            return port
    raise OSError(f"every port in {PORTS} is taken")


def wait_until(condition, seconds=30):
    """The condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(0.01)
    return result


@contextmanager
def background_loop():
    """Gives a function that runs a coroutine to its end, on a loop that keeps turning in a thread of its own."""
    ready, state = threading.Event(), {}

    async def main():
        state.update(loop=asyncio.get_running_loop(), stop=asyncio.Event())
        ready.set()
        await state["stop"].wait()

    thread = threading.Thread(target=lambda: asyncio.run(main()), daemon=True)
    thread.start()
    ready.wait()
    try:
        yield lambda coroutine: asyncio.run_coroutine_threadsafe(coroutine, state["loop"]).result()
    finally:
        state["loop"].call_soon_threadsafe(state["stop"].set)
        thread.join()


class Certificate:
    """One for loopback, from an authority that only a process with `env` trusts."""

    def __init__(self, folder):
        authority = trustme.CA()
        self.leaf = authority.issue_cert(HOST, "localhost")
        authority.cert_pem.write_to_path(folder / "authority.pem")
        self.env = {"SSL_CERT_FILE": str(folder / "authority.pem")}

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.leaf.configure_cert(context)
        return context
