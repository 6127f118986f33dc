"""`darkdiaries doctor`: each setting, tried against the real thing."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

from service import broker, faults
from service.channels.base import Unavailable
from service.channels.errors import ProviderError
from service.core import Core, whereabouts
from service.ops import beats, health
from service.ops.doctor import mail, sms, web
from service.ops.doctor.finding import Checks, Finding, fail, note, ok
from service.settings import Settings, SettingsError
from service.store import notes
from service.store.schema import TooNew


def examine(settings: Settings, wait: float) -> Checks:
    """`wait` is how many seconds mail has to come back in."""
    with closing(_checks(settings, wait)) as checks:
        for subject, check in checks:
            yield subject, partial(_safely, check)


def _safely(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except (SettingsError, ProviderError, TooNew) as error:
        return fail(str(error))
    except Unavailable as error:
        return fail(f"{error}. Check DARKDIARIES_DATABASE_URL or DARKDIARIES_DATA_DIR.")
    except Exception as error:
        return fail(f"The check met an unexpected fault: {faults.describe(error)}.")


def _checks(settings: Settings, wait: float) -> Checks:
    core: Core | None = None
    stack = ExitStack()

    def database() -> Finding:
        nonlocal core
        name = "practice" if settings.practice and not settings.database_url else "diaries"
        opened = stack.enter_context(closing(Core(settings, name)))
        opened.write(lambda work: notes.put(work, "doctor", ""))
        core = opened
        return ok(f"{whereabouts(settings, name)} can be read and written.")

    with stack:
        yield "Database", database
        if settings.broker_url:
            yield "Broker", partial(_broker, settings)
        if settings.practice:
            yield "Channels", partial(note, "No SMS or mail is set up, so `darkdiaries serve` opens the practice room.")
            return
        if core:
            serving = not stack.enter_context(web.standing_in(core))
            yield from web.checks(core, serving)
        if settings.sms_from:
            yield from sms.checks(settings)
        if settings.smtp_url:
            yield from mail.checks(settings, core, wait)
        if core:
            yield "Service", partial(_service, core, serving)


def _broker(settings: Settings) -> Finding:
    with closing(broker.Broker(settings)) as line:
        line.ring([])
    return ok("Redis answers.")


def _service(core: Core, serving_here: bool) -> Finding:
    with core.read() as work:
        problems = health.problems(work)
    if beats.SCHEDULE in problems and not serving_here:
        workers = " and `darkdiaries worker`" if core.settings.broker_url else ""
        return note(f"It is not running. Start `darkdiaries serve`{workers}.")
    return fail(" ".join(problems.values())) if problems else ok("It is running, and nothing is overdue.")
