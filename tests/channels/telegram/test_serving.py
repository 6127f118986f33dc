"""The real command, with nothing set but the bot."""

import re
import threading
from contextlib import ExitStack

import requests

from tests import process
from tests.servers.support import wait_until
from tests.servers.telegram import TOKEN, USERNAME, Fault


def say(telegram, text):
    before = len(telegram.sent)
    telegram.write(42, text=text)
    wait_until(lambda: len(telegram.sent) > before)


def test_from_a_token_to_a_first_hand(tmp_path, telegram):
    elsewhere = {name: value for name, value in telegram.env.items() if value != TOKEN}
    done = process.run(tmp_path, "init", "--channel", "telegram", settings=elsewhere, typed=f"{TOKEN}\n")
    said = done.stdout + done.stderr
    assert done.returncode == 0, said
    code = re.search(rf"https://t\.me/{USERNAME}\?start=(\w+)", said)[1]

    # Each poll waits 50 seconds, which is longer than anything here does.
    with process.serving(tmp_path, elsewhere | {"DARKDIARIES_POLL_SECONDS": "50"}) as server:
        with process.fetch(f"{server.url}/?invite={code}") as front:
            assert f'href="https://t.me/{USERNAME}?start={code}"' in front.read().decode()
        for text in (f"/start {code}", "Mara", "GO"):
            say(telegram, text)
        wait_until(lambda: any(" good, " in label for label in telegram.sent[-1].buttons))
        doctor = process.run(tmp_path, "doctor", settings=elsewhere | {"DARKDIARIES_POLL_SECONDS": "50"})
        assert "`darkdiaries serve` is reading them" in doctor.stdout
        server.terminate()
        assert server.wait(30) == 0
    assert not telegram.conflicts


def test_one_process_polls_and_another_takes_over(tmp_path, telegram, database_url):
    settings = telegram.env | {"DARKDIARIES_POLL_SECONDS": "2", "DARKDIARIES_SIGNUP": "open"}
    settings["DARKDIARIES_DATABASE_URL"] = database_url
    with ExitStack() as stack:
        first = stack.enter_context(process.serving(tmp_path, settings))
        say(telegram, "/start")
        stack.enter_context(process.serving(tmp_path, settings))
        polls = telegram.calls["getupdates"]
        wait_until(lambda: telegram.calls["getupdates"] > polls + 1)
        assert (telegram.calls["getme"], telegram.conflicts) == (1, 0)
        telegram.faults["getupdates"].append(Fault(500, f"at /bot{TOKEN}/getUpdates"))
        wait_until(lambda: "Telegram failed" in (tmp_path / "serve.log").read_text())
        first.kill()
        say(telegram, "Mara")
        assert "Mara it is" in telegram.sent[-1].text
    assert "sesame" not in (tmp_path / "serve.log").read_text()


def test_doctor_says_what_is_in_the_way(tmp_path, telegram):
    def doctor(**more):
        done = process.run(tmp_path, "doctor", settings=telegram.env | more)
        assert done.returncode == 1
        assert "sesame" not in done.stdout + done.stderr
        return " ".join(done.stdout.split())

    assert "does not accept DARKDIARIES_TELEGRAM_TOKEN" in doctor(DARKDIARIES_TELEGRAM_TOKEN="1:sesame")
    telegram.webhook = "https://example.org/hook"
    assert "has a webhook" in doctor()
    telegram.webhook = ""
    done = threading.Event()

    def rival():
        with requests.Session() as session:
            while not done.is_set():
                session.post(f"{telegram.url}/bot{TOKEN}/getUpdates", {"timeout": 1}, timeout=30)

    thread = threading.Thread(target=rival)
    thread.start()
    try:
        assert "Another program is reading" in doctor()
    finally:
        done.set()
        thread.join()
