"""The JSON export: everything that a player wrote, for programs to read."""

from base64 import b64encode
from datetime import UTC, datetime
from typing import Any

from service.book import load
from service.store import inbox, pages
from service.store.inbox import InboxState
from service.store.records import Notebook, Player
from service.store.work import Work

FORMAT = 1


def export(work: Work, player: Player, diary_id: int | None = None) -> dict[str, Any]:
    """The whole account, or one diary without the account's messages."""
    diaries = []
    for own, earlier in load.lines_of_keepers(work, player):
        if diary_id in (None, own.id):
            inherited = [_diary(work, player, notebook) for notebook in earlier]
            keepers = [{key: diary[key] for key in ("name", "began", "last", "sealed")} for diary in inherited]
            readable = [page | {"keeper": diary["name"]} for diary in inherited for page in diary["pages"]]
            diaries.append(_diary(work, player, own) | ({"keepers": keepers, "inherited": readable} if earlier else {}))
    about = {"timezone": player.zone, "time": f"{player.minute // 60:02}:{player.minute % 60:02}"}
    whole = {"format": FORMAT, "player": about | {"status": player.status}, "diaries": diaries}
    return whole if diary_id else whole | {"messages": _unfiled(work, player)}


def _diary(work: Work, player: Player, notebook: Notebook) -> dict[str, Any]:
    diary = load.present(work, player, notebook)
    found = pages.every(work, notebook)
    return {
        "rulebook": notebook.rulebook,
        "name": diary.name,
        "began": diary.began.isoformat(),
        "last": diary.page.date.isoformat(),
        "sealed": notebook.inherited == "sealed",
        **notebook.game.view.data(diary),
        "cast": [
            {"kind": m.kind, "name": m.name, "about": m.about, "lost": m.lost, "gone": m.gone} for m in diary.cast
        ],
        "title": diary.title or None,
        "dread": diary.dread or None,
        "pages": [
            {
                "number": page.number,
                "date": page.date.isoformat(),
                "cards": list(page.cards),
                "positive": None,
                "negative": None,
                **page.parts,
                "questions": list(page.questions),
                "story": leaf.story or None,
                "final": page.final,
                "scenes": list(leaf.scenes),
                "changes": list(leaf.changes),
                "scores": {name: list(numbers) for name, numbers in page.scores.items()},
                "dice": {label: faces for label, _, faces in leaf.dice},
                "photos": [b64encode(photo.jpeg()).decode() for photo in leaf.photos],
            }
            for page, leaf in zip(found, load.leaves(work, notebook, found), strict=True)
        ],
    }


def _unfiled(work: Work, player: Player) -> list[dict[str, str]]:
    """Words of theirs that could not go on a page."""
    return [
        {"received": datetime.fromtimestamp(one.received_at, UTC).isoformat(timespec="seconds"), "text": one.text}
        for one in inbox.of_player(work, player.id, InboxState.REFUSED)
        if one.text is not None
    ]
