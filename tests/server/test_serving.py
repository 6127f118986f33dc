"""The real process: its log, its health and its end."""

import subprocess
import sys
from collections import Counter

from sqlalchemy import select

from service.store import notes
from service.store.tables import outbox, passages
from tests.ops.support import QUICK, crowd, healthz, make_due, phones, rows
from tests.process import COMMAND, run, serving
from tests.servers.support import wait_until
from tests.servers.twilio import NUMBER, Fault

PUBLIC = {"DARKDIARIES_PUBLIC_URL": "http://127.0.0.1:1"}
LEAKS = """
import logging, threading, warnings, flask
from service import logs
logs.start()
site = flask.Flask("service.web.app")
site.add_url_rule("/open/<key>", view_func=lambda key: {}[key])
site.test_client().get("/open/PRIVATE")
logging.getLogger("celery").error("Cannot connect to redis://:%s@host", "PRIVATE")
logging.getLogger("twilio").setLevel(logging.DEBUG)
logging.getLogger("twilio").info("PRIVATE")
warnings.warn("PRIVATE")
threading.Thread(target=int, args=["PRIVATE"]).start()
logging.getLogger("service.schedule").info("player 7 is paused")
"""


def test_only_our_own_words_are_logged():
    log = subprocess.run([sys.executable, "-c", LEAKS], capture_output=True, text=True).stderr
    assert (len(log.splitlines()), "PRIVATE" in log) == (4, False)
    assert all(said in log for said in ("KeyError", "celery reported", "ValueError", "INFO player 7 is paused"))


def test_sigterm_finishes_what_is_in_flight(tmp_path, twilio):
    twilio.delay = 0.5
    with crowd(tmp_path, None, phones(60)) as context:
        with serving(tmp_path, QUICK | PUBLIC | twilio.env) as server:
            make_due(context)
            wait_until(lambda: twilio.sent and len(rows(context, select(outbox.c.id))) == 60)
        states = Counter(state for (state,) in rows(context, select(outbox.c.state)))
    assert server.returncode == 0
    assert states == {"sent": len(twilio.sent), "waiting": 60 - len(twilio.sent)}


def test_a_reply_sent_during_downtime_is_read_before_the_next_deal(tmp_path, twilio):
    with crowd(tmp_path, None, phones(1)) as context:
        context.write(lambda work: notes.put(work, f"twilio:{NUMBER}", '{"since": 1000000000}'))
        twilio.receive(phones(1)[0], "Written in the dark.")
        twilio.delay = 0.5
        make_due(context)
        with serving(tmp_path, QUICK | PUBLIC | twilio.env):
            wait_until(lambda: rows(context, select(outbox.c.id).where(outbox.c.kind == "prompt")))
        assert rows(context, select(passages.c.number, passages.c.text)) == [(1, "Written in the dark.")]


def test_prompts_that_do_not_go_and_a_mailbox_that_is_down_are_noticed(tmp_path, twilio, smtp, dovecot):
    env = QUICK | PUBLIC | twilio.env | smtp.env | dovecot.env
    twilio.chaos = lambda call: Fault(400, 21408) if call == "create" else None
    with crowd(tmp_path, None, phones(1)) as context, serving(tmp_path, env) as server:
        make_due(context)
        with dovecot.down():
            wait_until(lambda: healthz(server) == (503, "failing: mailbox, sms\n"))
            status = run(tmp_path, "status", settings=env)
        assert status.returncode == 1
        assert all(said in status.stdout for said in ("DARKDIARIES_IMAP_URL cannot be reached", "geo permissions"))
        twilio.chaos = lambda call: None
        assert run(tmp_path, "retry", "failed", "--all", settings=env).returncode == 0
        wait_until(lambda: twilio.sent and healthz(server)[0] == 200)
    log = (tmp_path / "serve.log").read_text()
    assert "for player 1: Texts to this country are switched off" in log
    assert [word for word in ("55501", "sesame", "Traceback") if word in log] == []


def test_the_web_server_works_with_over_a_thousand_files_open(tmp_path):
    crowded = tmp_path / "crowded"
    crowded.write_text(
        "#!/usr/bin/env bash\n"
        "ulimit -n 2048\n"
        'for number in {3..1100}; do [ $number = 255 ] || eval "exec $number</dev/null"; done\n'
        f'exec "{COMMAND}" "$@"\n'
    )
    crowded.chmod(0o700)
    with serving(tmp_path, command=crowded) as server:
        assert healthz(server) == (200, "ok\n")
