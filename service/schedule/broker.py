"""Waking Celery's workers. A task says only "do some now", so one that is lost or repeated does no harm."""

import logging
import ssl
import threading
from collections.abc import Iterable
from functools import partial
from typing import Any

from service import errors
from service.book import handover
from service.channels import registry
from service.channels.errors import ProviderError
from service.inbox import file_readers
from service.settings import INSTALL_EXTRAS, Settings, SettingsError, variable
from service.store.context import Context

log = logging.getLogger(__name__)

TASK = "darkdiaries.do_some"
DEAL = "deal"
_TIMEOUT = 5


def jobs(settings: Settings) -> list[str]:
    """Dealing, making downloads, reading messages that have files, and sending on each channel."""
    return [DEAL, handover.JOB, file_readers.JOB, *(channel.key for channel in registry.configured(settings))]


def queue(job: str) -> str:
    return f"darkdiaries.{job}"


def celery(settings: Settings) -> Any:
    try:
        import redis  # noqa: F401
        from celery import Celery
    except ImportError:
        raise SettingsError(f"{variable('broker_url')}: workers need their extra. {INSTALL_EXTRAS}") from None
    app = Celery("darkdiaries", set_as_current=False, fixups=[])
    app.conf.update(
        broker_read_url=settings.broker_url,
        broker_write_url=settings.broker_url,
        # Celery would not check the certificate.
        broker_use_ssl=str(settings.broker_url).startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        broker_transport_options={"socket_timeout": _TIMEOUT, "socket_connect_timeout": _TIMEOUT},
        broker_connection_max_retries=None,
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=0,
    )
    return app


class Broker:
    """For one thread at a time."""

    def __init__(self, settings: Settings) -> None:
        self._app = celery(settings)
        self._connection: Any = None

    def wake(self, wanted: Iterable[str]) -> None:
        """Ask for each job, unless it has been asked for and no worker has answered yet. Raises `ProviderError`."""
        from kombu.exceptions import KombuError
        from redis import AuthenticationError, RedisError

        try:
            if not self._connection:
                self._connection = self._app.connection_for_write()
                self._connection.connect()
            for job in wanted:
                if not self._connection.default_channel.queue_declare(queue(job)).message_count:
                    self._app.send_task(TASK, (job,), queue=queue(job), connection=self._connection, retry=False)
        except (KombuError, RedisError, OSError) as error:
            self.close()
            refused = any(isinstance(cause, AuthenticationError) for cause in (error, error.__cause__))
            why = "refused the password" if refused else "cannot be used. Check that it runs, and its host and port"
            raise ProviderError(f"The Redis in {variable('broker_url')} {why}.") from None

    def close(self) -> None:
        if self._connection:
            self._connection.collect()
        self._connection = None


class BrokerWaker:
    """Wakes the workers from a thread of its own, so that a slow or dead broker holds nothing up."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._broker = Broker(context.settings)
        self._wanted: set[str] = set()
        self._changed = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="broker", daemon=True)

    def start(self) -> None:
        self._context.wake_ups |= {job: partial(self.wake, job) for job in jobs(self._context.settings)}
        self._thread.start()

    def wake(self, *wanted: str) -> None:
        self._wanted.update(wanted)
        self._changed.set()

    def stop(self) -> None:
        self._stopping.set()
        self._changed.set()
        if self._thread.is_alive():
            self._thread.join(_TIMEOUT)

    def _run(self) -> None:
        failing = False
        while self._changed.wait() and not self._stopping.is_set():
            self._changed.clear()
            try:
                self._broker.wake([self._wanted.pop() for _ in range(len(self._wanted))])
            except Exception as error:
                if not failing:
                    log.error(
                        "%s Nothing is lost, but nothing is dealt or sent until it is back.", errors.explain(error)
                    )
                failing = True
                self._stopping.wait(min(self._context.settings.poll_seconds, 1))
            else:
                if failing:
                    log.info("The broker is back.")
                failing = False
        self._broker.close()
