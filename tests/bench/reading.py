"""One player's diary of a week, a year and ten years: on the web, and exported."""

import statistics
import time
from datetime import timedelta
from functools import partial

import requests
from sqlalchemy import func, select

from service.cli.players import FORMATS
from service.players import links
from service.store.tables import passages
from tests.bench import seed
from tests.bench.report import Figure

YEAR = 365


def _keepers(bench):
    """Player 1 has the shortest diary, and player 3 the longest."""
    return [seed.Crowd(1, days=(days, days), archive=True, in_full=True) for days in bench.sizes(7, YEAR, 10 * YEAR)]


def _links(player_id, work):
    player = work.player(player_id)
    last = player.notebook.diary.page.date
    return links.to_diary(work, player), links.to_week(work, player, last - timedelta(days=6), last)


def _open_ms(browser, url):
    """The median of five, after one that compiles its template."""
    waits = []
    for _ in range(6):
        began = time.perf_counter()
        answer = browser.get(url, timeout=60)
        waits.append(time.perf_counter() - began)
        assert answer.status_code == 200, (answer.status_code, url)
    return 1000 * statistics.median(waits[1:])


def web(bench):
    """Each page of the web diary, and search, on 7, 365 and 3,650 pages."""
    keepers = _keepers(bench)
    with bench.stage(*keepers) as stage, requests.Session() as browser:
        stage.serve()
        browser.trust_env, site = False, stage.settings.public_url
        yield Figure("web_front_ms", _open_ms(browser, site), "ms")
        for player_id, keeper in enumerate(keepers, 1):
            days, (door, week) = keeper.days[0], stage.context.write(partial(_links, player_id))
            own, middle = f"{site}/diary/{player_id}", days // 2
            written = (passages.c.diary_id == player_id) & (passages.c.number == middle)
            ((message_id,),) = stage.rows(select(func.max(passages.c.message_id)).where(written))
            pages = {
                "link": door,
                "today": f"{site}/diary/",
                "contents": f"{site}/diary/contents",
                "month": f"{own}/pages",
                "page": f"{own}/{middle}",
                "edit": f"{own}/{middle}/edit",
                "version": f"{own}/{middle}/version/{message_id}",
                "sheet": f"{own}/sheet",
                "settings": f"{site}/diary/settings",
                "search_common": f"{site}/diary/search?q={seed.COMMON_WORD}",
                "search_absent": f"{site}/diary/search?q=zeppelin",
                "week": week,
            }
            with stage.timed():
                waits = {name: _open_ms(browser, url) for name, url in pages.items()}
            for name, wait in waits.items():
                yield Figure(f"web_{name}_{days}_ms", wait, "ms")


def exports(bench):
    """`darkdiaries export` in each format, start-up and all, on 7, 365 and 3,650 pages."""
    keepers = _keepers(bench)
    with bench.stage(*keepers) as stage:
        for player, keeper in zip(stage.players(range(1, len(keepers) + 1)), keepers, strict=True):
            for form in FORMATS:
                days, book = keeper.days[0], stage.folder / f"book.{form}"
                seconds = stage.command("export", player.contacts[0].address, "--format", form, "-o", book)
                assert book.stat().st_size > 100 * days
                yield Figure(f"export_{form}_{days}_seconds", seconds, "s")
