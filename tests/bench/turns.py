"""Players answering: a play and a story, each from a different player, for a hand that the server has just dealt."""

import statistics
import time

from sqlalchemy import text

from tests.bench import load, seed
from tests.bench.bench import WARM_UP, with_warm_up
from tests.bench.bursts import CHANNELS, costs
from tests.bench.report import Figure


def _answers(stage, ids):
    """Deal, and return by player the address and request of a reply. Those whom a joker Shatters have none."""
    prompts = {address: raw for _, address, raw in stage.prompt(ids).received}
    answers = {}
    for player in stage.players(ids):
        if not player.notebook.diary.page.played:
            (contact,), words = player.contacts, seed.play(player.notebook)
            address = contact.address
            made = (
                load.webhook(stage.settings, address, words) if contact.brief else load.reply(prompts[address], words)
            )
            answers[player.id] = address, made
    return list(answers.items())


def _take(stage, channel, answers, clients=load.CLIENTS):
    """The calls, their cost, and the seconds until the last receipt had been sent."""
    with stage.timed() as cost:
        calls = load.send(stage.settings, channel, [request for _, (_, request) in answers], clients)
        ended, received = stage.drain(len(answers))
    _check(stage, answers, received)
    return calls, cost, ended - calls.began


def _check(stage, answers, received):
    pages = [player.notebook.diary.page for player in stage.players([player_id for player_id, _ in answers])]
    assert all(page.played and page.written for page in pages), "a reply did not make its play and file its story"
    assert {address for _, (address, _) in answers} <= {address for _, address, _ in received}, "a receipt was not sent"


def _texts(bench, full, **options):
    crowd = with_warm_up(bench.size(full))[0]
    with bench.stage(crowd, **options) as stage:
        stage.serve()
        answers = _answers(stage, range(1, crowd.count + 1))
        _take(stage, "sms", answers[:WARM_UP])
        return _take(stage, "sms", answers[WARM_UP:])


def _texted(bench):
    if not bench.texted:
        bench.texted = _texts(bench, 5000)
    return bench.texted


def _figures(name, calls, cost):
    yield Figure(f"{name}_per_second", calls.rate, "texts/s")
    yield Figure(f"{name}_median_ms", calls.median_ms, "ms")
    yield Figure(f"{name}_p99_ms", calls.p99_ms, "ms")
    yield from costs(name, cost, len(calls.waits))


def turn(bench):
    """A text's whole turn from 8 clients, while the receipts go out, against the bare webhook."""
    ours, cost, seconds = _texted(bench)
    yield from _figures("turn", ours, cost)
    yield Figure("turn_and_receipt_per_second", len(ours.waits) / seconds, "receipts sent/s")
    with bench.stage() as stage:
        stage.run_bare()
        count = WARM_UP + len(ours.waits)
        requests = [load.webhook(stage.settings, f"+1555{n:07}", f"QS 7H {seed.entry()}") for n in range(count)]
        load.send(stage.settings, "sms", requests[:WARM_UP])
        with stage.timed() as cost:
            bare = load.send(stage.settings, "sms", requests[WARM_UP:])
        assert stage.rows(text("SELECT count(*) FROM texts")) == [(count,)]
    yield from _figures("bare", bare, cost)
    yield Figure("turn_vs_bare", ours.rate / bare.rate, "times as fast")


def postgres_turn(bench):
    """A text's whole turn on PostgreSQL. The CPU is the service's alone."""
    return _figures("postgres_turn", *_texts(bench, 1000, on_postgres=True)[:2])


def mail(bench):
    """1,500 replies over SMTP from 8 clients, until their receipts are sent, against texted ones."""
    crowd = bench.town
    with bench.stage(crowd, channel="email", keep=True) as stage:
        stage.serve()
        answers = _answers(stage, range(1, WARM_UP + bench.size(1500) + 1))
        alone = [_take(stage, "email", [answer], clients=1)[2] for answer in answers[:WARM_UP]]
        calls, cost, seconds = _take(stage, "email", answers[WARM_UP:])
    yield Figure("mail_accepted_per_second", calls.rate, "mails/s")
    yield Figure("mail_accepted_p99_ms", calls.p99_ms, "ms")
    yield Figure("mail_turn_alone_ms", 1000 * statistics.median(alone), "ms, to its receipt sent")
    yield Figure("mail_turn_per_second", len(calls.waits) / seconds, "receipts sent/s")
    yield from costs("mail_turn", cost, len(calls.waits))
    texts, _, text_seconds = _texted(bench)
    yield Figure("mail_turn_vs_text", len(calls.waits) / seconds / (len(texts.waits) / text_seconds), "times as fast")


def reply_in_burst(bench):
    """The longest wait for a receipt, among replies that come a tenth of a second apart in a 5,000-prompt burst."""
    for channel in CHANNELS:
        yield Figure(f"{channel}_receipt_in_burst_seconds", _worst_wait(bench, channel), "s")


def _worst_wait(bench, channel):
    crowd, first, rest = with_warm_up(bench.size(5000))
    with bench.stage(crowd, channel=channel, keep=True) as stage:
        stage.serve()
        (warm_up, *answers), asked = _answers(stage, first), {}
        _take(stage, channel, [warm_up])

        def reply():
            stage.providers.wait_for(1)
            for _, (address, request) in answers:
                asked[address] = load.send(stage.settings, channel, [request], clients=1).began
                time.sleep(0.1)

        with stage.timed():
            burst = stage.prompt(rest, others=len(answers), meanwhile=reply)
        _check(stage, answers, burst.received)
    return max(at - asked[address] for at, address, _ in burst.received if address in asked)


def keepers(bench, days):
    """A stage with 300 players, copied from three who have this many pages and all their messages; and their ids."""
    days, count = bench.size(days), WARM_UP + bench.size(300)
    return bench.stage(seed.Crowd(3, days=(days, days), archive=True), clone_to=count), range(1, count + 1)


def long_diary(bench):
    """The median turn on a 1,000-page diary against one on a new diary: one at a time, by turns."""
    (new, ids), (old, _) = keepers(bench, 1), keepers(bench, 1000)
    with new as new, old as old:
        waits = {new: [], old: []}
        for stage in waits:
            stage.serve()
        # A Strained diary may have been Shattered by the deal, so one side can have fewer.
        for pair in zip(*(_answers(stage, ids) for stage in waits), strict=False):
            for stage, answer in zip(waits, pair, strict=True):
                waits[stage] += load.send(stage.settings, "sms", [answer[1][1]], clients=1).waits
                _check(stage, [answer], stage.drain(1)[1])
    young, aged = (1000 * statistics.median(taken[WARM_UP:]) for taken in waits.values())
    yield Figure("new_diary_turn_ms", young, "ms")
    yield Figure("long_diary_turn_ms", aged, "ms")
    yield Figure("long_diary_vs_new", aged / young, "times as long")
