"""Many prompts due at once: dealt, rendered, sent and recorded."""

import statistics
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from service.games import INSOMNIA
from tests.bench import seed
from tests.bench.bench import with_warm_up
from tests.bench.report import Figure
from tests.bench.stage import CONNECTIONS

CHANNELS = ("email", "sms")
_DELAY = 0.05
_THREADS = {"email": CONNECTIONS, "sms": 10, "telegram": CONNECTIONS}
"""The textbook's: as many as our connections, or APScheduler's ten, whichever makes it faster."""
_DIGESTS = 1500
_DIGEST_DAY = {"days": (7, 10), "digest_due": True, "in_full": True}


def costs(name, cost, count):
    yield Figure(f"{name}_cpu_ms", 1000 * cost.cpu / count, "ms of CPU each")
    yield Figure(f"{name}_commits", cost.commits / count, "commits each")


@contextmanager
def _ready(bench, count=None, *, textbook=False, workers=0, traits=None, **options):
    """A burst in two steps: starting and warming up, and then the timing, which gives its rate, cost and size."""
    crowd, first, rest = with_warm_up(count or bench.size(5000), **traits or {})

    def warm_up():
        stage.run_textbook(_THREADS[options["channel"]]) if textbook else stage.serve()
        for _ in range(workers):
            stage.add_worker()
        stage.prompt(first, others=crowd.digest_due * len(first))

    def measure():
        with stage.timed() as cost:
            burst = stage.prompt(rest, others=crowd.digest_due * len(rest))
        return burst.rate, cost, len(rest)

    with bench.stage(crowd, broker=bool(workers), **options) as stage:
        yield warm_up, measure


def _burst(bench, count=None, **options):
    with _ready(bench, count, **options) as (warm_up, measure):
        warm_up()
        return measure()


def _figures(name, measured, unit="prompts/s"):
    rate, *cost = measured
    yield Figure(f"{name}_per_second", rate, unit)
    yield from costs(name, *cost)


def textbook(bench, channel):
    if channel not in bench.textbook:
        bench.textbook[channel] = _burst(bench, channel=channel, textbook=True)
    return bench.textbook[channel]


def _against_textbook(bench, channel):
    """They warm up side by side. The textbook then sleeps while we are timed, and we have stopped before it is."""
    with _ready(bench, channel=channel, textbook=True) as (warm_up_theirs, measure_theirs):
        with _ready(bench, channel=channel) as (warm_up, measure), ThreadPoolExecutor() as beside:
            theirs_is_warm = beside.submit(warm_up_theirs)
            warm_up()
            theirs_is_warm.result()
            ours = measure()
        theirs = bench.textbook[channel] = measure_theirs()
    yield from _figures(channel, ours)
    yield from _figures(f"textbook_{channel}", theirs)
    yield Figure(f"{channel}_vs_textbook", ours[0] / theirs[0], "times as fast")


def email(bench):
    """5,000 prompts by mail, against the textbook."""
    return _against_textbook(bench, "email")


def sms(bench):
    """5,000 prompts by text, against the textbook."""
    return _against_textbook(bench, "sms")


def telegram(bench):
    """5,000 prompts on Telegram, each a picture and a text with buttons, against the textbook."""
    return _against_textbook(bench, "telegram")


def delay(bench):
    """5,000 prompts on each channel, over 32 connections to a provider that takes 50 ms to accept each message."""
    for channel in CHANNELS:
        measured = _burst(bench, channel=channel, delay=_DELAY)
        yield from _figures(f"{channel}_delayed", measured)


def million(bench):
    """1,000 texts due among 1,000,000 players and among 10,000, by turns: the median of five bursts."""
    crowd, count, rounds = bench.town, bench.size(1000), 5
    totals = [max(bench.size(total), crowd.count, (rounds + 1) * count) for total in (10_000, 1_000_000)]
    with bench.stage(crowd, clone_to=totals[0]) as few, bench.stage(crowd, clone_to=totals[1]) as many:
        stages = {few: totals[0], many: totals[1]}
        ids = {stage: seed.random.sample(range(1, total + 1), (rounds + 1) * count) for stage, total in stages.items()}
        seconds = {stage: [] for stage in stages}
        for stage in stages:
            stage.serve()
            stage.prompt(ids[stage][-count:])
        for start in range(0, rounds * count, count):
            for stage in stages:
                with stage.timed():
                    seconds[stage].append(stage.prompt(ids[stage][start : start + count]).seconds)
    small, large = map(statistics.median, seconds.values())
    yield Figure("among_few_seconds", small, f"s for {count:,} among {totals[0]:,}")
    yield Figure("among_many_seconds", large, f"s for {count:,} among {totals[1]:,}")
    yield Figure("many_vs_few", large / small, "times as long")


def memory(bench):
    """The server at rest, and at its peak in a burst of 100,000 prompts, half by mail and half by text."""
    crowd = bench.town
    total = max(bench.size(100_000), crowd.count)
    with bench.stage(crowd, channel="both", clone_to=total) as stage:
        stage.serve()
        yield Figure("idle_mb", stage.megabytes("VmRSS"), "MB")
        with stage.timed():
            burst = stage.prompt(range(1, total + 1))
        yield Figure("burst_peak_mb", stage.megabytes("VmHWM"), "MB")
        yield Figure("dealer_peak_mb", stage.megabytes("VmHWM", of_children=True), "MB more, in the child that deals")
        yield Figure(f"burst_{total}_per_second", burst.rate, "prompts/s")


def _small_and_large(bench, name, unit, traits):
    for channel in CHANNELS:
        for count in bench.sizes(50, 500):
            rate = _burst(bench, count, channel=channel, traits=traits)[0]
            yield Figure(f"{name}_{channel}_{count}_per_second", rate, unit)


def digest_crowd(bench):
    return with_warm_up(bench.size(_DIGESTS), **_DIGEST_DAY)[0]


def digest(bench):
    """Digest day for 1,500 by mail: a week's digest with its photos and a prompt, against the textbook's prompts."""
    ours = _burst(bench, bench.size(_DIGESTS), channel="email", traits=_DIGEST_DAY)
    yield from _figures("digest", ours, "players/s")
    yield Figure("digest_vs_textbook", ours[0] / textbook(bench, "email")[0], "times as fast")


def digests(bench):
    """Digest day on each channel, for 50 players and for 500."""
    return _small_and_large(bench, "digest", "players/s", _DIGEST_DAY)


def insomnia(bench):
    """A burst of Insomnia prompts."""
    return _small_and_large(bench, "insomnia", "prompts/s", {"rulebook": INSOMNIA.key})


def postgres_bursts(bench):
    """1,000 prompts on PostgreSQL. The CPU is the service's alone."""
    for channel in CHANNELS:
        yield from _figures(f"postgres_{channel}", _burst(bench, bench.size(1000), channel=channel, on_postgres=True))


def celery(bench):
    """2,000 prompts, half by mail and half by text, on PostgreSQL with one Celery worker and with two."""
    one, two = (_burst(bench, bench.size(2000), channel="both", on_postgres=True, workers=count) for count in (1, 2))
    yield from _figures("one_worker", one)
    yield from _figures("two_workers", two)
    yield Figure("two_workers_vs_one", two[0] / one[0], "times as fast")
