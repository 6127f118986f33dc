"""Making a day pass while the service is down, by moving all that it has stored a day into the past."""

import json
import re
import time
from datetime import UTC, date, datetime, timedelta

from service.store import old_pages
from service.store.counters import DAY

_SETTLED = (("inbox", "received_at"), ("outbox", "written_at"))


def _earlier(text):
    return re.sub(r"\d{4}-\d\d-\d\d", lambda found: str(date.fromisoformat(found[0]) - timedelta(days=1)), text or "")


def _packed_earlier(packed):
    return packed and old_pages._packed(_earlier(old_pages.json_of("", packed).decode()))


class Days:
    def __init__(self, world):
        self._world, self._seen = world, 0
        self._characters = {}
        self._turned_at = 0
        self.passed = self.dealt = self.dealt_twice = self.not_dealt = 0
        # It is about noon there, far from a change of date and from the hour when texts stop.
        self._zone = f"Etc/GMT{datetime.now(UTC).hour - 12:+}"

    @property
    def is_dealt(self):
        return not self._world.rows("SELECT 1 FROM players WHERE due_at < ?", time.time() + 3600) or not self.passed

    def count_hands(self):
        """Each player should have had one prompt since the last day passed, unless that morning ended the diary."""
        query = """SELECT state ->> 'ended' AS ended, (SELECT count(*) FROM outbox
            WHERE kind = 'prompt' AND outbox.player_id = diaries.player_id AND id > ?) AS prompts FROM diaries"""
        for row in self._world.rows(query, self._seen) if self.passed else ():
            self.dealt += row["prompts"]
            self.dealt_twice += row["prompts"] > 1
            self.not_dealt += not (row["prompts"] or row["ended"])
        self._seen = self._world.rows("SELECT max(id) FROM outbox")[0][0]

    def turn(self, due_in, unanswered=0):
        self.count_hands()
        self.passed += 1
        with self._world.connect() as db, db:
            db.create_function("earlier", 1, _earlier)
            db.create_function("packed_earlier", 1, _packed_earlier)
            db.execute(
                """UPDATE players SET zone = ?, minute = 360, due_at = ?, unanswered = ?,
                prompted_on = earlier(prompted_on), digested_on = earlier(digested_on)""",
                (self._zone, time.time() + due_in, unanswered),
            )
            db.execute("UPDATE pages SET date = earlier(date), data = earlier(data), packed = packed_earlier(packed)")
            self._age_messages(db)
            db.execute("UPDATE notes SET value = value - ?, noted_at = noted_at - ? WHERE key = 'restored'", (DAY, DAY))
            db.execute("DELETE FROM counters")
            db.execute("UPDATE players SET messages = 0")
            for row in db.execute("SELECT id, state FROM diaries").fetchall():
                state = self._mended(row["id"], json.loads(_earlier(row["state"])))
                db.execute("UPDATE diaries SET state = ?, book_owed = 0 WHERE id = ?", (json.dumps(state), row["id"]))

    def _age_messages(self, db):
        """Those from before yesterday become over a week old, so the next life bundles them and packs the pages."""
        for table, at in _SETTLED:
            recent = f"due_at IS NULL AND {at} BETWEEN ? AND ?"
            db.execute(
                f"UPDATE {table} SET {at} = {at} - ? WHERE {recent}", (8 * DAY, time.time() - DAY, self._turned_at)
            )
        self._turned_at = time.time()

    def _mended(self, diary_id, state):
        """Each morning the character is as new, so that the diary lasts however long the run is."""
        character = self._characters.setdefault(diary_id, state["character"])
        character["sheet"]["state"], character["long_pace"] = "steady", True
        return state | {"character": character, "ended": False}
