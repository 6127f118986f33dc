"""Times the web diary's pages on long diaries: python -m tests.web.timing [DATABASE_URL]"""

import sys
import tempfile
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from timeit import repeat

from engine import diary
from engine.cards import PACK
from service.settings import Settings
from service.store import pages
from tests.room import MONDAY, Room
from tests.web.support import opened

STORY = "The café’s stairs have thirteen steps going up, and fourteen coming down. I counted twice. " * 6


def fill(address, count, work):
    """Play days, with no jokers, until the diary has so many pages."""
    notebook, luck = work.player_at(address).notebook, Random(1)
    while notebook.diary.page.number < count:
        pages.append(work, notebook, notebook.diary.page, STORY, 0)
        work.chance.stack(luck.sample(PACK, 3), None)
        tomorrow = notebook.diary.page.date + timedelta(days=1)
        for step in diary.morning(notebook.game.rules, notebook.diary, tomorrow, work.chance):
            notebook.update(step.diary)
    return notebook.id


def main(database_url=None):
    with tempfile.TemporaryDirectory() as folder:
        room = Room(Settings(data_dir=Path(folder), database_url=database_url), "diaries")
        with closing(room.core):
            room.clock(MONDAY)
            for count in (365, 3650):
                player = room.phone().join()
                book = room.core.write(partial(fill, player.address, count))
                client = opened(player).reader.client
                paths = ("", f"{book}/pages?month=2031-10", f"{book}/200", f"{book}/sheet", "search?q=CAFE+steps")
                for path in (*paths, "search?q=nowhere"):
                    get = partial(client.get, f"/diary/{path}")
                    assert get().status_code == 200
                    print(f"{count:5} pages {median(repeat(get, number=1, repeat=15)) * 1000:6.1f} ms  /diary/{path}")


if __name__ == "__main__":
    main(*sys.argv[1:])
