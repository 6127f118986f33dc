"""The log: one line for each event, on standard error, with nothing private in it."""

import logging
import sys
import threading
import time
from collections.abc import Callable

from service import errors

log = logging.getLogger(__name__)


class _PrivateFormatter(logging.Formatter):
    """Only our own words are printed. A library's may quote an address, a link's key or a password."""

    def format(self, record: logging.LogRecord) -> str:
        # Flask reports a failed request under our name, with its path.
        if record.exc_info and (error := record.exc_info[1]):
            said = f"{record.name}: {errors.describe(error)}"
        elif record.name.partition(".")[0] == "service":
            said = record.getMessage()
        else:
            said = f"{record.name} reported a problem ({record.filename}:{record.lineno})"
        return f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(record.created))} {record.levelname} {said}"


def start(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_PrivateFormatter())
    logging.basicConfig(level=max(level, logging.ERROR), handlers=[handler], force=True)
    logging.getLogger("service").setLevel(level)
    handler.addFilter(lambda record: record.name.startswith("service") or record.levelno >= logging.ERROR)
    logging.captureWarnings(True)
    threading.excepthook = lambda raised: log.error("", exc_info=raised.exc_value)
    sys.unraisablehook = lambda raised: log.error("", exc_info=raised.exc_value)


def guarded(name: str, job: Callable[[], object]) -> object:
    """Run a recurring job. It will be called again, so a failure is only logged."""
    try:
        return job()
    except Exception as error:
        log.error("%s: %s", name, errors.explain(error))
        return None
