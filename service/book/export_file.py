"""Reading a JSON export back. It has been in a player's hands, so nothing in it is trusted."""

import json
from datetime import date
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    AwareDatetime,
    Base64Bytes,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    ValidationError,
)

from engine import cast
from engine.cards import JOKER, PACK
from service.book.data import FORMAT
from service.errors import RequestRefused


class Damaged(RequestRefused):
    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"The file is damaged, and nothing was imported: {where}: {problem}.")


def _storable(text: str) -> str:
    text.encode()
    if "\0" in text:
        raise ValueError("it holds a null character")
    return text


def _card(text: str) -> str:
    if text != JOKER and text not in PACK:
        raise ValueError("it is not a card, such as 7H or JK")
    return text


def _kind(text: str) -> str:
    if text not in cast.KINDS:
        raise ValueError(f"it is none of {', '.join(cast.KINDS)}")
    return text


Text = Annotated[str, AfterValidator(_storable)]
Name = Annotated[Text, Field(min_length=1, max_length=200)]
Count = Annotated[StrictInt, Field(ge=0, le=1_000_000)]
Day = Annotated[date, Field(ge=date(1970, 1, 1), le=date(9000, 1, 1))]


class _Open(BaseModel):
    """Each game adds fields of its own."""

    model_config = ConfigDict(extra="allow")


class Reflection(BaseModel):
    question: Text
    answer: Text


class PageData(_Open):
    number: Count
    date: Day
    cards: Annotated[list[Annotated[str, AfterValidator(_card)]], Field(max_length=3)]
    story: Text | None
    final: StrictBool
    scenes: list[Text]
    changes: list[Text]
    scores: dict[Text, Annotated[tuple[Count, ...], Field(min_length=1, max_length=2)]]
    dice: dict[Text, Annotated[str, Field(pattern=r"^([1-6]( [1-6])*)?$")]]
    photos: list[Base64Bytes]
    questions: list[Text] = []
    week: Reflection | None = None
    keeper: Text = ""
    engine: dict[str, Any] | None = None


class MemberData(BaseModel):
    kind: Annotated[str, AfterValidator(_kind)]
    name: Name
    about: Text
    lost: StrictBool
    gone: StrictBool = False


class KeeperData(_Open):
    """The first release gave only the first four of these."""

    name: Name
    began: Day
    last: Day
    sealed: StrictBool
    rulebook: str | None = None
    title: Text | None = None
    dread: Text | None = None
    passed: StrictBool = False
    cast: list[MemberData] = []
    page_count: Count | None = None
    engine: dict[str, Any] | None = None


class DiaryData(KeeperData):
    rulebook: str
    cast: list[MemberData]
    pages: Annotated[list[PageData], Field(min_length=1)]
    keepers: list[KeeperData] = []
    inherited: list[PageData] = []


class PlayerData(BaseModel):
    timezone: ZoneInfo
    time: Annotated[str, Field(pattern=r"^([01]\d|2[0-3]):[0-5]\d$")]
    status: Literal["active", "paused", "stopped"]
    digest_day: Annotated[StrictInt, Field(ge=0, le=6)] | None = 6


class MessageData(BaseModel):
    received: AwareDatetime
    text: Text


class ExportData(BaseModel):
    player: PlayerData
    diaries: Annotated[list[DiaryData], Field(min_length=1)]
    messages: list[MessageData] = []


def read(content: bytes) -> ExportData:
    """Raises `RequestRefused`."""
    try:
        found = json.loads(content)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Damaged(where, "this is not JSON, or it is cut short. EXPORT JSON makes the right file") from None
    except (ValueError, RecursionError):
        raise Damaged("its text", "this is not JSON in UTF-8. EXPORT JSON makes the right file") from None
    if not isinstance(found, dict) or type(found.get("format")) is not int:
        raise RequestRefused(
            "This is not a Dark Diaries export: it has no format number, such as 1. Nothing was imported."
        )
    if found["format"] != FORMAT:
        raise RequestRefused(f"This export has format {found['format']}, and this release reads format {FORMAT}.")
    try:
        return ExportData.model_validate(found)
    except ValidationError as error:
        raise invalid(error) from None


def invalid(error: ValidationError, within: str = "") -> Damaged:
    """It names the place, and never quotes what is there."""
    first = error.errors()[0]
    steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
    return Damaged((within + steps).removeprefix("."), first["msg"].removeprefix("Value error, ").rstrip("."))
