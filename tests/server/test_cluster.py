"""Two servers and two workers, on PostgreSQL and Redis."""

import re
from collections import Counter
from contextlib import ExitStack
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from sqlalchemy import func, select
from sqlalchemy import text as sql

from service.store.outbox import LETTER
from service.store.tables import outbox, pages, passages, photos
from templates import layout
from tests.book.support import grain
from tests.ops.support import QUICK, SECRET, crowd, healthz, make_due, phones, rows, working
from tests.process import run, serving
from tests.servers import postgres as database_server
from tests.servers import redis as broker_server
from tests.servers.support import wait_until

PLAYERS, WAVE = 2000, 500
PUBLIC = {"DARKDIARIES_PUBLIC_URL": "http://127.0.0.1:1"}


def test_every_hand_is_dealt_once_though_a_worker_a_server_and_redis_are_killed(
    tmp_path, postgres, redis, twilio, smtp
):
    numbers, mailboxes = phones(PLAYERS // 2), [f"player{n}@example.org" for n in range(PLAYERS // 2)]
    addresses = [address for pair in zip(numbers, mailboxes, strict=True) for address in pair]
    twilio.public_url = PUBLIC["DARKDIARIES_PUBLIC_URL"]
    twilio.delay = smtp.delay = 0.02

    with ExitStack() as stack:
        url = stack.enter_context(postgres.database())
        env = QUICK | PUBLIC | twilio.env | smtp.env | redis.env | {"DARKDIARIES_DATABASE_URL": url}
        env |= {"DARKDIARIES_MAIL_HOOK_SECRET": SECRET, "DARKDIARIES_SMS_DAILY_CAP": "100000"}
        env |= {"DARKDIARIES_CONNECTIONS": "4", "DARKDIARIES_PROVIDER_TIMEOUT": "4"}
        context = stack.enter_context(crowd(tmp_path, url, addresses))
        servers = [stack.enter_context(serving(tmp_path, env))]
        workers = [stack.enter_context(working(tmp_path, env, "first"))]
        servers.append(stack.enter_context(serving(tmp_path, env)))

        def in_the_thick_of(wave):
            make_due(context, wave * WAVE + 1, (wave + 1) * WAVE)
            theirs = set(numbers[wave * WAVE // 2 :])
            wait_until(lambda: any(text.to in theirs for text in twilio.sent[-20:]), 120)

        def sending():
            return rows(context, select(func.count()).where(outbox.c.state == "sending"))[0][0]

        # It is alone when it is killed, so it is certain to die with messages in flight.
        in_the_thick_of(0)
        workers[0].kill()
        workers[0].wait()
        in_doubt = sending()
        assert in_doubt
        workers += [stack.enter_context(working(tmp_path, env, name)) for name in ("second", "third")]

        in_the_thick_of(1)
        with redis.down():
            make_due(context, 2 * WAVE + 1, 3 * WAVE)
            twilio.behind_proxy = servers[1].url
            writer = next(text.to for text in twilio.sent if text.body.startswith("Day"))
            assert twilio.deliver(twilio.receive(writer, "The lights went out.")).status_code == 200
            wait_until(lambda: "schedule" in healthz(servers[1])[1], 120)

        in_the_thick_of(3)
        servers[0].kill()

        wait_until(lambda: len(twilio.sent) > len(numbers) and len(smtp.mails) >= len(mailboxes), 240)
        wait_until(lambda: not rows(context, select(outbox.c.id).where(outbox.c.due_at.is_not(None)).limit(1)), 120)
        wait_until(lambda: healthz(servers[1]) == (200, "ok\n"))

        dealt = Counter(diary for (diary,) in rows(context, select(pages.c.diary_id)))
        assert (len(dealt), set(dealt.values())) == (PLAYERS, {2})
        prompts = rows(context, select(outbox.c.address, outbox.c.state).where(outbox.c.kind == "prompt"))
        assert sorted(prompts) == sorted((address, "sent") for address in addresses)
        written = rows(context, select(outbox.c.address, outbox.c.letter).where(outbox.c.channel == "sms"))
        texts = sorted((address, layout.text(LETTER.validate_json(letter))) for address, letter in written)
        assert sorted((text.to, text.body) for text in twilio.sent) == texts
        # Nobody can be asked whether a mail went, so one that was in flight may come twice, as the same mail.
        assert sorted(to for to, _ in {(mail.to, mail.raw) for mail in smtp.mails}) == sorted(mailboxes)
        assert len(smtp.mails) - len(mailboxes) <= in_doubt
        assert rows(context, select(passages.c.text)) == [("The lights went out.",)]

    assert [process.returncode for process in (*workers[1:], servers[1])] == [0, 0, 0]
    logs = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    assert all(said in logs for said in ("DARKDIARIES_BROKER_URL cannot be used", "The broker is back"))
    private = ("Traceback", "@", "55501", "lights", broker_server.PASSWORD, database_server.PASSWORD)
    assert [word for word in private if word in logs] == []


def test_with_no_worker_the_broker_is_not_flooded_and_health_says_so(tmp_path, redis, twilio):
    env = QUICK | PUBLIC | twilio.env | redis.env | {"DARKDIARIES_POLL_SECONDS": "0.02"}
    with crowd(tmp_path, None, phones(3)) as context, serving(tmp_path, env) as server:
        make_due(context)
        wait_until(lambda: healthz(server) == (503, "failing: schedule\n"))
        assert redis.queues() == {f"darkdiaries.{job}": 1 for job in ("deal", "books", "files", "sms")}
        assert "`darkdiaries worker`" in run(tmp_path, "status", settings=env).stdout
        assert twilio.sent == []
        with working(tmp_path, env):
            wait_until(lambda: len(twilio.sent) == 3 and healthz(server)[0] == 200)


def test_photos_and_downloads_wait_for_a_worker_and_words_do_not(tmp_path, redis, twilio):
    env = QUICK | PUBLIC | twilio.env | redis.env
    with crowd(tmp_path, None, phones(2)) as context, serving(tmp_path, env) as server:
        twilio.public_url, twilio.behind_proxy = PUBLIC["DARKDIARIES_PUBLIC_URL"], server.url
        mara, other = phones(2)
        twilio.deliver(twilio.receive(mara, "The gate.", media=[("image/jpeg", grain(size=(64, 48)))]))
        twilio.deliver(twilio.receive(other, "It rained all day."))
        assert rows(context, select(passages.c.text)) == [("It rained all day.",)]
        with working(tmp_path, env):
            wait_until(lambda: rows(context, select(photos.c.width)) == [(64,)])
            twilio.deliver(twilio.receive(mara, "EXPORT"))
            wait_until(lambda: any("/r/" in text.body for text in twilio.sent))
            link = next(re.search(r"/r/\w+", text.body)[0] for text in twilio.sent if "/r/" in text.body)
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            with browser.open(server.url + link) as shelf:
                book = re.search(r'href="([^"]+/book.md)"', shelf.read().decode())[1]

            def downloaded():
                with browser.open(server.url + book) as answer:
                    return b"The gate." in answer.read()

            wait_until(downloaded, 90)
        assert rows(context, sql("SELECT seq FROM sqlite_sequence WHERE name = 'downloads'")) == [(1,)]


def test_a_worker_that_is_told_to_stop_finishes_what_is_in_flight(tmp_path, redis, twilio):
    env = QUICK | PUBLIC | twilio.env | redis.env
    twilio.delay = 0.5
    with crowd(tmp_path, None, phones(60)) as context:
        make_due(context)
        with serving(tmp_path, env), working(tmp_path, env) as worker:
            wait_until(lambda: twilio.sent)
        states = Counter(state for (state,) in rows(context, select(outbox.c.state)))
    assert worker.returncode == 0
    assert states == {"sent": len(twilio.sent), "waiting": 60 - len(twilio.sent)}


def test_two_servers_need_no_broker_and_share_one_cap(tmp_path, database_url, twilio):
    env = QUICK | PUBLIC | twilio.env | {"DARKDIARIES_DATABASE_URL": database_url or ""}
    env |= {"DARKDIARIES_SMS_DAILY_CAP": "100"}
    with crowd(tmp_path, database_url, phones(300)) as context, serving(tmp_path, env), serving(tmp_path, env):
        make_due(context)
        settled = select(outbox.c.address, outbox.c.state, outbox.c.segments).where(outbox.c.due_at.is_(None))
        wait_until(lambda: len(rows(context, settled.where(outbox.c.kind == "prompt"))) == 300, 120)
        # Those who were left out are told so, within the same cap.
        wait_until(lambda: not rows(context, select(outbox.c.id).where(outbox.c.due_at.is_not(None))))
        went = [row for row in rows(context, settled) if row.state == "sent"]
    assert sorted(text.to for text in twilio.sent) == sorted(row.address for row in went)
    assert 95 < sum(row.segments for row in went) <= 100


def test_a_worker_says_what_it_lacks(redis, twilio, tmp_path):
    assert "DARKDIARIES_BROKER_URL is not set" in run(tmp_path, "worker").stderr
    assert "No channel" in run(tmp_path, "worker", settings=redis.env).stderr
    assert "no Dark Diaries database" in run(tmp_path, "worker", settings=redis.env | twilio.env | PUBLIC).stderr
