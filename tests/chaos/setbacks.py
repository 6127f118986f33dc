"""Two setbacks that end each run: a day that a restore loses, and days on which no prompt can be sent."""

import json
import signal
from datetime import UTC, date, datetime

from service.store.counters import DAY
from tests import process
from tests.chaos.world import STORY
from tests.servers import smtp, telegram, twilio
from tests.servers.support import wait_until

_PATIENCE = 120
_CALM = {"DARKDIARIES_PROVIDER_TIMEOUT": "5"}


def _pages(person):
    """Every page, with its story."""
    query = """SELECT page_json(data, packed) AS data, (SELECT group_concat(text) FROM passages
            WHERE passages.diary_id = pages.diary_id AND passages.number = pages.number) AS story
        FROM pages JOIN diaries ON diaries.id = diary_id JOIN contacts USING (player_id)
        WHERE address = ? ORDER BY number"""
    defaults = {"final": False, "parts": {}}
    rows = person.world.rows(query, person.address)
    return [defaults | json.loads(row["data"]) | {"story": row["story"] or ""} for row in rows]


def _days_ago(person, story):
    """For each time that these words are on a page, how old that page is."""
    today = datetime.now(UTC).date()
    return [
        (today - date.fromisoformat(page["date"])).days
        for page in _pages(person)
        for _ in range(page["story"].count(story))
    ]


def _plays(person):
    return sum(bool(page["parts"]) for page in _pages(person))


def _write(people, words, story):
    for person in people:
        assert person.send(person.write(f"{words} {story}"))
    wait_until(lambda: all(_days_ago(person, story) for person in people), _PATIENCE)


def _next_day(run, **more):
    run.days.turn(due_in=0, **more)
    run.start(**_CALM)
    wait_until(lambda: run.days.is_dealt, _PATIENCE)


def _finish_the_day(run, people):
    """Everyone plays, so that the next prompt has new cards. Gives those whose diaries have not ended."""
    _write(people, "AUTO\n", f"{STORY} on day {run.days.passed}.")
    wait_until(run.world.is_quiet, _PATIENCE)
    run.end(signal.SIGTERM)
    return [person for person in people if not _pages(person)[-1]["final"]]


def restore(run, people):
    """Whoever answered a prompt that the restore lost must have their words under its date, and no cards played."""
    world, story = run.world, f"{STORY} after the backup."
    backup = str(world.folder / "saved.backup")
    run.start(**_CALM)
    people = _finish_the_day(run, people)
    process.run(world.folder, "backup", backup, settings=world.settings).check_returncode()
    plays = list(map(_plays, people))

    _next_day(run)
    wait_until(world.is_quiet, _PATIENCE)
    # Twilio and the mailbox still hold what was sent to them. The others answer once the service is back.
    held = [person for person in people if person.route in ("webhook", "imap")]
    later = {person: person.write(f"2 3 {story}") for person in people if person not in held}
    _write(held, "2 3", story)
    run.end()

    for file in world.database.parent.glob(f"{world.database.name}*"):
        file.unlink()
    process.run(world.folder, "restore", backup, settings=world.settings).check_returncode()
    # The lost day passes again for the restored data, but not for the restore itself.
    world.change("UPDATE notes SET noted_at = noted_at + ? WHERE key = 'restored'", DAY)
    _next_day(run)
    assert all(person.send(mail) for person, mail in later.items())
    wait_until(lambda: all(_days_ago(person, story) for person in people) and world.is_quiet(), _PATIENCE)

    broken = run.report.broken
    broken["answers to a lost prompt misdated, or filed twice"] += sum(_days_ago(one, story) != [0] for one in people)
    broken["plays made again on other cards"] += sum(map(_plays, people)) - sum(plays)
    run.report.figures["answers to prompts that a restore lost"] = len(people)


def outage(run, people):
    """Follows `restore`, with the service running. What is written meanwhile belongs to the last page that went."""
    world, story = run.world, f"{STORY} in the outage."
    people = _finish_the_day(run, people)
    plays = list(map(_plays, people))
    world.twilio.chaos = lambda call: twilio.Fault(429, 20429) if call == "create" else None
    world.smtp.chaos = lambda stage: smtp.Fault("450 4.2.0 Greylisted") if stage == "RCPT" else None
    world.telegram.chaos = lambda method: telegram.flood(1) if method.startswith("send") else None

    _next_day(run)
    _write(people, "1 2", story)
    run.end(signal.SIGTERM)
    # As if that unsent prompt had been the seventh without an answer.
    _next_day(run, unanswered=7)
    world.twilio.chaos = world.smtp.chaos = world.telegram.chaos = lambda _: None
    wait_until(world.is_quiet, _PATIENCE)
    run.end(signal.SIGTERM)

    broken = run.report.broken
    broken["words filed on a page that was not sent"] += sum(_days_ago(person, story) != [2] for person in people)
    broken["unseen hands played"] += sum(map(_plays, people)) - sum(plays)
    broken["players paused for prompts that never went"] += len(
        world.rows("SELECT 1 FROM players WHERE paused NOT NULL")
    )
    run.report.figures["players whose prompt could not be sent"] = len(people)
