"""Reading the messages that have files, each in a thread of its own, so that a slow one delays only its sender."""

import threading

from service.inbox.receive import Receiver
from service.logs import guarded

JOB = "files"
_AT_ONCE = 32


class FileReaders:
    def __init__(self, receiver: Receiver, stopping: threading.Event) -> None:
        self._receiver = receiver
        self._stopping = stopping
        self._lock = threading.Lock()
        self._reading: dict[int, threading.Thread] = {}

    def start_some(self) -> None:
        """Start on those that are due, and return at once."""
        with self._lock:
            for message_id in self._receiver.waiting(with_files=True):
                if message_id not in self._reading and len(self._reading) < _AT_ONCE and not self._stopping.is_set():
                    self._reading[message_id] = threading.Thread(target=self._read, args=(message_id,), name=JOB)
                    self._reading[message_id].start()

    def join(self) -> None:
        """Call it once `stopping` is set."""
        with self._lock:
            threads = list(self._reading.values())
        for thread in threads:
            thread.join()

    def _read(self, message_id: int) -> None:
        """Whatever its sender wrote next has waited for it, and is read now."""
        is_done = guarded("a message with files", lambda: self._receiver.read(message_id))
        while is_done and not self._stopping.is_set() and guarded("the inbox", self._receiver.read_words):
            pass
        with self._lock:
            del self._reading[message_id]
        if is_done:
            guarded("the inbox", self.start_some)
