"""The long letters: a week's digest, and a whole book."""

from collections.abc import Sequence
from datetime import date

from engine import diary
from service.book import export, load, markdown
from service.outbox import enqueue
from service.players import links
from service.store.outbox import LetterKind
from service.store.records import Contact, Notebook, Player
from service.store.work import Work
from templates.letter import Block, Enclosure, Letter
from templates.wording import phrase


def link(label: str, url: str | None) -> tuple[Block, ...]:
    return (Block("link", label, ((url,),)),) if url else ()


def reader(contacts: Sequence[Contact]) -> Contact:
    """Where something long should go: an address that takes files, if there is one."""
    return min(contacts, key=lambda contact: (not contact.medium.carries_files, contact.brief))


def digest(work: Work, player: Player, first: date, last: date, brief: bool) -> Letter | None:
    """None if those days have no pages."""
    if not (week := load.week(work, player, first, last)):
        return None
    if brief:
        stories = [leaf.story for volume in week.volumes for leaf in volume.leaves]
        summary = phrase("digest.summary", pages=len(stories), words=sum(len(story.split()) for story in stories))
        return Letter("", (Block("text", f"{summary} {links.to_week(work, player, first, last) or ''}"),))
    text = markdown.week(week)
    name = export.file_name(f"{week.volumes[-1].name} {first} to {last}", "md")
    subject = phrase("digest.subject", title=week.title, first=first.isoformat(), last=last.isoformat())
    return Letter(subject, (Block("markdown", text),), (Enclosure(name, "md", text),))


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
        enqueue.send(work, to, _book(work, player, notebook, after, to.brief), LetterKind.BOOK, notebook.open_place)


def _book(work: Work, player: Player, notebook: Notebook, after: str, brief: bool) -> Letter:
    name = notebook.diary.name
    title = phrase("book.title", names=(name,))
    sent = phrase("book.sent", brief, name=name)
    if brief:
        return Letter("", (Block("text", f"{sent} {links.to_book(work, player, notebook.id) or ''}\n{after}".strip()),))
    whole = Block("markdown", markdown.book(load.book(work, player, notebook.id)))
    files = tuple(Enclosure(export.file_name(title, form), form, diary_id=notebook.id) for form in ("md", "pdf"))
    return Letter(title, (Block("text", f"{sent}\n{after}".strip()), whole), files)


def everything(work: Work, player: Player, forms: Sequence[str], as_files: bool) -> Letter:
    """The answer to EXPORT: the files, or a link to them."""
    said = Block("text", phrase("book.export"))
    title = phrase("book.title", names=(player.notebook.diary.name,) if player.notebook else ())
    if as_files:
        return Letter(title, (said,), tuple(Enclosure(export.file_name(title, form), form) for form in forms))
    return Letter(title, (said, *link(phrase("book.read"), links.to_book(work, player, None))))
