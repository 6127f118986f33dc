"""The checks, in order."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from functools import partial

from service import errors
from service.channels import registry
from service.channels.findings import Check, Finding, fail, note, ok
from service.channels.registry import is_practice
from service.doctor import web
from service.doctor.prober import StoreProber
from service.errors import Unavailable
from service.ops import health
from service.outbox import caps
from service.schedule import broker, heartbeats
from service.settings import Settings
from service.store import notes
from service.store.context import Context, database_location


def examine(settings: Settings, wait: float) -> Generator[Check]:
    """`wait` is how many seconds mail has to come back in."""
    with closing(_checks(settings, wait)) as checks:
        for subject, check in checks:
            yield subject, partial(_safely, check)


def _safely(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except Unavailable as error:
        return fail(f"{error}. Check DARKDIARIES_DATABASE_URL or DARKDIARIES_DATA_DIR.")
    except errors.PlainError as error:
        return fail(str(error))
    except Exception as error:
        return fail(f"The check met an unexpected fault: {errors.describe(error)}.")


def _checks(settings: Settings, wait: float) -> Generator[Check]:
    context: Context | None = None
    stack = ExitStack()

    def database() -> Finding:
        nonlocal context
        name = "practice" if is_practice(settings) and not settings.database_url else "diaries"
        opened = stack.enter_context(closing(Context(settings, name)))
        opened.write(lambda work: notes.put(work, "doctor", ""))
        context = opened
        return ok(f"{database_location(settings, name)} can be read and written.")

    with stack:
        yield "Database", database
        if settings.broker_url:
            yield "Broker", partial(_broker, settings)
        if is_practice(settings):
            yield "Channels", partial(note, "No channel is set up, so `darkdiaries serve` opens the practice room.")
            return
        if context:
            serving = not stack.enter_context(web.standing_in(context))
            yield from web.checks(context, serving)
        prober = StoreProber(context, wait) if context else None
        for channel in registry.configured(settings):
            yield from channel.checks(settings, prober)
        if context and any(channel.metered for channel in registry.configured(settings)):
            yield "Daily cap", partial(_cap, context)
        if context:
            yield "Service", partial(_service, context, serving)


def _broker(settings: Settings) -> Finding:
    with closing(broker.Broker(settings)) as line:
        line.wake([])
    return ok("Redis answers.")


def _cap(context: Context) -> Finding:
    with context.read() as work:
        warning = caps.shortfall(work)
    phones = context.settings.sms_daily_cap // caps.SEGMENTS_A_DAY
    return note(warning) if warning else ok(f"It has room for about {phones:,} players by text.")


def _service(context: Context, serving_here: bool) -> Finding:
    with context.read() as work:
        problems = health.problems(work)
    if heartbeats.SCHEDULE in problems and not serving_here:
        workers = " and `darkdiaries worker`" if context.settings.broker_url else ""
        return note(f"It is not running. Start `darkdiaries serve`{workers}.")
    return fail(" ".join(problems.values())) if problems else ok("It is running, and nothing is overdue.")
