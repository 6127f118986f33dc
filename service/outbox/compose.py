"""The long letters: a week's digest, and a whole book."""

from collections.abc import Sequence
from datetime import date

from engine import diary
from service.book import chapters, export, load, markdown
from service.book.model import Week
from service.channels.channel import Channel
from service.outbox import enqueue
from service.players import links
from service.store import inbox, pages
from service.store.outbox import LetterKind
from service.store.records import Contact, Notebook, Player
from service.store.work import Work
from templates.book import document
from templates.letter import Block, Enclosure, Letter
from templates.wording import phrase

_PHOTOS_IN_A_DIGEST = 21
_SHOWN_PAGES = 60
_SHOWN_CHARACTERS = 40_000
"""A longer diary is only attached, since a mail could not show it all."""


def link(label: str, url: str | None) -> tuple[Block, ...]:
    return (Block("link", label, ((url,),)),) if url else ()


def reader(contacts: Sequence[Contact]) -> Contact:
    """Where something long should go: an address that takes files, if there is one."""
    return min(contacts, key=lambda one: (not one.medium.carries_files, not one.medium.shows_documents, one.brief))


def week_digest(work: Work, player: Player, first: date, last: date, channel: Channel) -> Letter | None:
    """None if those days have no pages."""
    if not (week := load.week(work, player, first, last)):
        return None
    if channel.brief:
        return Letter("", (Block("text", f"{_summary(week)} {links.to_week(work, player, first, last) or ''}"),))
    subject = phrase("digest.subject", title=week.title, first=first.isoformat(), last=last.isoformat())
    name = export.file_name(f"{week.volumes[-1].name} {first} to {last}", "md")
    how_to_answer = phrase("digest.answer", by_reply=channel.has_reply_tokens)
    if channel.shows_documents:
        photos = _photos(week)
        rows = markdown.week_rows(week, how_to_answer, [one.photo_id for one in photos if one.photo_id])
        body = Enclosure(name, "md", is_body=True, dates=(first, last))
        return Letter(subject, (Block("document", rows=rows),), (body, *photos))
    text = document.markdown(markdown.week_rows(week, how_to_answer))
    if not channel.carries_files:
        return Letter(subject, (Block("markdown", text),))
    said = Block("text", " ".join((_summary(week), *week.changes)))
    blocks = said, Block("spark", week.question), Block("note", how_to_answer)
    return Letter(subject, blocks, (Enclosure(name, "md", text, dates=(first, last)),))


def asked_of_a_week(letter: Letter) -> tuple[date, date, str] | None:
    """If it is a digest: its first and last days, and its question."""
    dates = next((one.dates for one in letter.enclosures if not one.is_book), None)
    asked = [block.text for block in letter.blocks if block.kind == "spark"]
    asked += [row[1] for block in letter.blocks if block.kind == "document" for row in block.rows if row[0] == "ask"]
    return (*dates, asked[0]) if dates and asked else None


def _summary(week: Week) -> str:
    stories = [leaf.story for volume in week.volumes for leaf in volume.leaves]
    return phrase("digest.summary", pages=len(stories), words=sum(len(story.split()) for story in stories))


def _photos(week: Week) -> list[Enclosure]:
    """If there are too many, each page's first ones."""
    placed = [placed for volume in week.volumes for leaf in volume.leaves for placed in enumerate(leaf.photos)]
    chosen = sorted((place, photo.id) for place, photo in placed)[:_PHOTOS_IN_A_DIGEST]
    return [Enclosure(chapters.photo_file(one), "jpg", media_type="image/jpeg", photo_id=one) for _, one in chosen]


def send_book(work: Work, player: Player, notebook: Notebook, *, with_next_steps: bool = True) -> None:
    """Send an ended diary, whole, if it is owed."""
    if notebook.book_owed and player.reachable:
        notebook.update(diary.final_page(notebook.diary, player.today(work.now)))
        notebook.book_owed = False
        to = reader(player.reachable)
        after = (
            phrase("book.next", awaken=bool(notebook.game.awakens_in), passed=notebook.passed)
            if with_next_steps
            else ""
        )
        enqueue.send(work, to, _book(work, player, notebook, after, to.medium), LetterKind.BOOK, notebook.open_place)


def _book(work: Work, player: Player, notebook: Notebook, after: str, channel: Channel) -> Letter:
    title = load.title([notebook.diary])
    is_titled = bool(notebook.diary.title) or notebook is not player.notebook or not after
    sent = phrase("book.sent", channel.brief, name=notebook.diary.name, titled=is_titled)
    if channel.brief:
        return Letter("", (Block("text", f"{sent} {links.to_book(work, player, notebook.id) or ''}\n{after}".strip()),))
    blocks = [Block("text", f"{sent}\n{after}".strip())]
    if not channel.carries_files:
        return Letter(title, (*blocks, *link(phrase("book.read"), links.to_book(work, player, notebook.id))))
    if channel.shows_documents and _is_short(work, player, notebook):
        blocks.append(Block("document", rows=markdown.book_rows(load.book(work, player, notebook.id))))
    files = (Enclosure(export.file_name(title, form), form, diary_id=notebook.id) for form in channel.book_formats)
    return Letter(title, tuple(blocks), tuple(files))


def _is_short(work: Work, player: Player, notebook: Notebook) -> bool:
    line = [one for one in work.notebooks(player) if notebook.id in (one.id, one.heir_id)]
    if sum(one.diary.page.number for one in line) > _SHOWN_PAGES or inbox.has_refused(work, player.id):
        return False
    return sum(page.written for one in line for page in pages.every(work, one)) <= _SHOWN_CHARACTERS


def everything(work: Work, player: Player, forms: Sequence[str], as_files: bool) -> Letter:
    """The answer to EXPORT: the files, or a link to them."""
    said = Block("text", phrase("book.export"))
    title = load.title([own.diary for own, _ in load.lines_of_keepers(work, player)])
    if as_files:
        return Letter(title, (said,), tuple(Enclosure(export.file_name(title, form), form) for form in forms))
    return Letter(title, (said, *link(phrase("book.read"), links.to_book(work, player, None))))
