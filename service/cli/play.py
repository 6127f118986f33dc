"""`darkdiaries play`: the same game in a terminal, one day at a time."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path
from uuid import uuid4

from rich.console import Console, Group, RenderableType
from rich.markdown import Markdown
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text
from tzlocal import get_localzone_name

from engine.grammar import Verb, Vocabulary
from service.channels.base import Address, Arrival, File
from service.channels.local import TERMINAL
from service.practice import Delivered, Practice
from service.settings import Settings
from service.store.work import Work
from templates import layout
from templates.letter import Block, Letter
from templates.wording import phrase

_ME = Address(TERMINAL.key, "terminal")
_LINK = Vocabulary([Verb("link")])
_STYLES = {"title": "bold", "heading": "bold", "spark": "italic yellow", "quote": "italic", "note": "dim"}
_SUITS = {"S": ("♠", ""), "C": ("♣", ""), "H": ("♥", "red"), "D": ("♦", "red")}


def play(settings: Settings) -> None:
    room = Practice(Settings(data_dir=settings.data_dir, words_dir=settings.words_dir), "terminal")
    console = Console(highlight=False)

    records = room.receiver.records(_ME.channel)

    def send(text: str) -> Delivered:
        return room.receive(Arrival(_ME.channel, uuid4().hex, _ME.address, text.encode(errors="replace")))

    def show(delivered: Delivered) -> None:
        for _, message in delivered:
            # A link would lead to a web diary, and none is being served.
            for block in (block for block in message.letter.blocks if block.kind != "link"):
                console.print(_drawn(block), "", sep="\n", width=min(console.width, 100))
            for file in (file for file in message.files if not file.inline):
                saved = phrase("terminal.saved", path=str(_save(file, settings.data_dir / "books")))
                console.print(Text(saved), soft_wrap=True)

    def answer(typed: str) -> Delivered:
        if typed.lower() == "next":
            return room.next_day()
        return send("EXPORT HTML" if _LINK.commands(typed) else typed)

    # Importing it gives `input` line editing and history. A Windows console has its own.
    with suppress(ImportError):
        import_module("readline")

    try:
        console.print(Text(phrase("terminal.how"), "dim"), "", sep="\n")
        if not records.is_player(_ME.address):
            show(send("JOIN"))
            room.context.write(_use_local_zone)
        else:
            show(room.receive() or send("JOIN" if records.is_joining(_ME.address) else "CARDS"))
        while (typed := input("> ").strip()).lower() not in ("quit", "exit"):
            if typed:
                show(answer(typed))
    except (EOFError, KeyboardInterrupt):
        console.print()
    finally:
        room.context.close()


def _save(file: File, folder: Path) -> Path:
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder.absolute() / file.name
    path.touch(mode=0o600)
    path.write_bytes(file.data)
    return path


def _use_local_zone(work: Work) -> None:
    if player := work.player_at(_ME):
        player.zone = get_localzone_name() or player.zone


def _drawn(block: Block) -> RenderableType:
    if block.kind in ("markdown", "document"):
        return Markdown(layout.text(Letter("", (block,))), hyperlinks=False)
    if block.kind == "table":
        table = Table(
            *(Column(Text(heading)) for heading in block.rows[0]), box=None, header_style="dim", pad_edge=False
        )
        for row in block.rows[1:]:
            table.add_row(*map(Text, row))
        return table
    if block.kind == "choices":
        menu = Table.grid(Column(style="bold yellow", no_wrap=True), Column(), padding=(0, 2))
        for reply, *lines in block.rows:
            menu.add_row(Text(reply), Text("\n".join(lines)))
        return Group(Text(block.text), menu) if block.text else menu
    if block.kind == "cards":
        grid = Table.grid(padding=(0, 1))
        for card, *lines in block.rows:
            symbol, colour = _SUITS.get(card[-1], ("", "magenta"))
            grid.add_row(Panel(Text(card[:-1] + symbol if symbol else card, colour), width=7), Text("\n".join(lines)))
        return grid
    return Text(layout.text(Letter("", (block,))), _STYLES.get(block.kind, ""))
