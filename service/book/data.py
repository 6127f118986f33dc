"""The JSON export: everything that a player wrote, for programs to read.

Under each `engine` key is what the rules keep, in their own terms. Only `darkdiaries import` has any use for it.
"""

import json
from base64 import b64encode
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, BinaryIO

from engine.diary import Page
from service.book import load
from service.book.model import Leaf, Photo
from service.store import pages
from service.store.records import Notebook, Player
from service.store.work import PAGE, Work

FORMAT = 1
_SHOWN_OF_A_DIARY = {"name", "began", "page", "title", "dread"}
_OF_THIS_HOST = {"seen", "news", "rested_after"}
"""What has been sent from here says nothing of the diary."""
_SHOWN_OF_A_PAGE = {"number", "date", "cards", "parts", "scores", "final", "questions", "written", "reflection"}


def export(work: Work, player: Player, diary_id: int | None = None) -> dict[str, Any]:
    """The whole account, or one diary."""
    return described(work, player, diary_id, _encoded)


def write(
    work: Work,
    player: Player,
    out: BinaryIO,
    diary_id: int | None = None,
    change: Callable[[Photo], Photo] = lambda photo: photo,
) -> None:
    """One photo is in memory at a time."""
    encoder = json.JSONEncoder(ensure_ascii=False, indent=1, default=_encoded)
    for piece in encoder.iterencode(described(work, player, diary_id, change)):
        out.write(piece.encode())
    out.write(b"\n")


def _encoded(photo: Photo) -> str:
    return b64encode(photo.jpeg()).decode()


def described(work: Work, player: Player, diary_id: int | None, show: Callable[[Photo], object]) -> dict[str, Any]:
    diaries = []
    for own, earlier in load.lines_of_keepers(work, player):
        if diary_id in (None, own.id):
            keepers = [_diary(work, player, notebook, show) for notebook in earlier]
            readable = [page | {"keeper": keeper["name"]} for keeper in keepers for page in keeper["pages"]]
            line = {"keepers": list(map(_keeper, keepers)), "inherited": readable} if earlier else {}
            diaries.append(_diary(work, player, own, show) | line)
    about = {"timezone": player.zone, "time": f"{player.minute // 60:02}:{player.minute % 60:02}"}
    messages = [
        {"received": datetime.fromtimestamp(one.received_at, UTC).isoformat(timespec="seconds"), "text": one.text}
        for one in load.unfiled(work, player, diary_id)
    ]
    about_player = {**about, "status": player.status, "digest_day": player.digest_day}
    return {"format": FORMAT, "player": about_player, "diaries": diaries, "messages": messages}


def _keeper(diary: dict[str, Any]) -> dict[str, Any]:
    """Their pages are under `inherited`, in the same order."""
    if diary["sealed"]:
        return {key: diary[key] for key in ("name", "began", "last", "sealed")}
    return {key: value for key, value in diary.items() if key != "pages"} | {"page_count": len(diary["pages"])}


def _diary(work: Work, player: Player, notebook: Notebook, show: Callable[[Photo], object]) -> dict[str, Any]:
    diary = load.present(work, player, notebook)
    found = pages.every(work, notebook)
    leaves = load.leaves(work, notebook, found)
    kept = notebook.game.codec.dump_python(notebook.diary, mode="json", exclude=_SHOWN_OF_A_DIARY | _OF_THIS_HOST)
    return {
        "rulebook": notebook.rulebook,
        "name": diary.name,
        "title": diary.title or None,
        "dread": diary.dread or None,
        "began": diary.began.isoformat(),
        "last": diary.page.date.isoformat(),
        "sealed": notebook.inherited == "sealed",
        "passed": notebook.passed,
        **notebook.game.view.data(diary),
        "cast": [
            {"kind": m.kind, "name": m.name, "about": m.about, "lost": m.lost, "gone": m.gone} for m in diary.cast
        ],
        "pages": [_page(page, leaf, show) for page, leaf in zip(found, leaves, strict=True)],
        "engine": kept,
    }


def _page(page: Page, leaf: Leaf, show: Callable[[Photo], object]) -> dict[str, Any]:
    return {
        "number": page.number,
        "date": page.date.isoformat(),
        "cards": list(page.cards),
        "positive": None,
        "negative": None,
        **page.parts,
        "questions": list(page.questions),
        "story": leaf.typed or None,
        "final": page.final,
        "scenes": list(leaf.scenes),
        "changes": list(leaf.changes),
        "scores": {name: list(numbers) for name, numbers in page.scores.items()},
        "dice": {label: faces for label, _, faces in leaf.dice},
        "week": page.reflection and dict(zip(("question", "answer"), page.reflection, strict=True)),
        "photos": list(map(show, leaf.photos)),
        "engine": PAGE.dump_python(page, mode="json", exclude=_SHOWN_OF_A_PAGE, exclude_defaults=True),
    }
