"""A player, from their JSON export: all of it in one transaction, or none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from uuid import uuid4

from service import errors, photos
from service.book import chapters, load, markdown, rebuilding
from service.book.export_file import Damaged, ExportData
from service.book.rebuilding import Rebuilt
from service.channels import registry
from service.channels.base import Address, Arrival
from service.errors import RequestRefused, Unavailable
from service.photos import CleanPhoto
from service.players import consent, prompt_times
from service.settings import Settings
from service.store import inbox, leaves, pictures
from service.store.context import Context
from service.store.inbox import InboxState
from service.store.records import Contact, Notebook, Player
from service.store.work import Work

Lineage = tuple[Rebuilt, list[Rebuilt]]


@dataclass(frozen=True, slots=True)
class Imported:
    player_id: int
    names: tuple[str, ...]
    pages: int
    photos: int
    is_paused: bool


def address(settings: Settings, typed: str) -> Address:
    """Raises `RequestRefused`."""
    channels = registry.CHANNELS.values() if registry.is_practice(settings) else registry.configured(settings)
    for channel in channels:
        if found := channel.read_address(typed):
            return Address(channel.key, found)
    raise RequestRefused(
        f"{typed} is not an address on any channel that is set up here. A phone number needs its country code."
    )


def count_photos(data: ExportData) -> int:
    return sum(len(page.photos) for diary in data.diaries for page in (*diary.pages, *diary.inherited))


def add_player(context: Context, data: ExportData, at: Address, advance: Callable[[int], None]) -> Imported:
    """`advance` counts the photos as they are checked. Raises `RequestRefused`."""
    with context.read() as work:
        _require_unused(work, at)
    lines = [rebuilding.line_of_keepers(diary, f"diaries[{place}]") for place, diary in enumerate(data.diaries)]
    checked = {}
    for rebuilt in (one for own, earlier in lines for one in (own, *earlier)):
        for page, page_data in rebuilt.pages:
            for jpeg in page_data.photos:
                if not (photo := photos.adopt(jpeg)):
                    raise Damaged(rebuilt.where, f"a photo of {page.date} is not a readable picture")
                checked[jpeg] = photo
                advance(1)
    return context.write(partial(_add, data, at, lines, checked))


def _require_unused(work: Work, at: Address) -> None:
    if work.player_at(at):
        raise RequestRefused(
            f"{at.address} already has a diary here, and nothing was imported. Give another address, or first export "
            "that player and remove them with `darkdiaries players remove`."
        )


def _add(
    data: ExportData, at: Address, lines: Sequence[Lineage], checked: dict[bytes, CleanPhoto], work: Work
) -> Imported:
    _require_unused(work, at)
    hours, minutes = map(int, data.player.time.split(":"))
    player = work.add_player(data.player.timezone.key, 60 * hours + minutes)
    for line in lines:
        own, earlier = line
        kept = [_add_diary(work, player, keeper, checked) for keeper in earlier]
        # Only the last can be live. The others were left for it.
        own = own if line is lines[-1] else replace(own, diary=replace(own.diary, ended=True))
        player.notebook = _add_diary(work, player, own, checked)
        player.diary_id = player.notebook.id
        for notebook, keeper in zip(kept, earlier, strict=True):
            notebook.inherited = "sealed" if keeper.sealed else "open"
            notebook.heir_id = player.diary_id
    for message in data.messages:
        arrival = Arrival(at.channel, uuid4().hex, at.address, b"")
        message_id = inbox.add(work, arrival, message.received.timestamp()) or 0
        inbox.settle(work, message_id, InboxState.REFUSED, player.id, message.text)
    prompt_times.move_digest(player, data.player.digest_day, work.now)
    consent.take_in(work, player, Contact(at.address, at.channel), resting=data.player.status != "active")
    work.flush()
    _try_out(work, player)
    return Imported(
        player.id,
        tuple(own.diary.name for own, _ in lines),
        sum(len(one.pages) for own, earlier in lines for one in (own, *earlier)),
        count_photos(data),
        bool(player.paused),
    )


def _add_diary(work: Work, player: Player, rebuilt: Rebuilt, checked: dict[bytes, CleanPhoto]) -> Notebook:
    notebook = work.add_notebook(player, rebuilt.game, rebuilt.diary)
    notebook.passed = rebuilt.passed
    for page, data in rebuilt.pages:
        notebook.changed_pages[page.number] = page
        if data.story:
            leaves.add_story(work, notebook, page.number, data.story)
        for jpeg in data.photos:
            pictures.add(work, notebook.id, page.number, checked[jpeg], None)
    return notebook


def _try_out(work: Work, player: Player) -> None:
    """What cannot be worded or played would otherwise fail later, at each prompt and in each book."""
    assert player.notebook
    view = player.notebook.game.view
    diary = player.notebook.diary
    try:
        book = load.book(work, player)
        markdown.book(book)
        chapters.drawings(book)
        view.sheet(diary, False)
        view.rules(diary, False)
        view.cards(diary, False)
        view.suggestions(diary)
        for told in diary.tidings:
            view.tell(diary, told, False)
    except Unavailable:
        raise
    except Exception as error:
        raise Damaged("diaries", f"they hold something that the game cannot show ({errors.describe(error)})") from None
