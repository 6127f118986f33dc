"""From the diaries in an export to the engine's own. What a reader sees in the file wins over what `engine` repeats."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import pairwise
from typing import Any

from pydantic import ValidationError

from engine.diary import Diary, Page
from engine.events import event
from service import errors
from service.book.export_file import Damaged, DiaryData, KeeperData, PageData, invalid
from service.games import GAMES, Game
from service.store.work import PAGE

_DAYS_OF_CHANGE = 9
"""A sheet is exported as it stood that day, and goes on changing for a week after its last page."""


@dataclass(frozen=True)
class Rebuilt:
    where: str
    game: Game
    diary: Diary[Any]
    pages: Sequence[tuple[Page, PageData]]
    sealed: bool = False
    passed: bool = False


def line_of_keepers(data: DiaryData, where: str) -> tuple[Rebuilt, list[Rebuilt]]:
    """A diary, and those that it inherited. Raises `Damaged`."""
    own = _rebuilt(data, data.pages, where, f"{where}.pages")
    earlier = []
    left = list(data.inherited)
    for at, keeper in enumerate(data.keepers):
        place = f"{where}.keepers[{at}]"
        if keeper.sealed:
            outside = Diary(keeper.name, keeper.began, own.diary.character, Page(0, keeper.last, {}, {}), ended=True)
            earlier.append(Rebuilt(place, own.game, outside, (), sealed=True))
        else:
            earlier.append(_rebuilt(keeper, _take_pages(keeper, left, place), place, f"{where}.inherited"))
    if left:
        raise Damaged(f"{where}.inherited", "it has pages of no keeper's")
    return own, earlier


def _take_pages(keeper: KeeperData, left: list[PageData], where: str) -> list[PageData]:
    """A keeper's pages are those up to where the numbers start again."""
    restarts = (at for at, (one, following) in enumerate(pairwise(left), 1) if following.number <= one.number)
    count = next(restarts, len(left)) if keeper.page_count is None else keeper.page_count
    taken = left[:count]
    del left[:count]
    if not taken or len(taken) < count or any(page.keeper != keeper.name for page in taken):
        raise Damaged(where, "this keeper's pages are not all under `inherited`")
    return taken


def _rebuilt(data: KeeperData, pages: Sequence[PageData], where: str, pages_at: str) -> Rebuilt:
    if any(following.number <= one.number for one, following in pairwise(pages)):
        raise Damaged(pages_at, "they are not in order")
    if pages[-1].date != data.last:
        raise Damaged(pages_at, "the last of them is missing")
    try:
        game = _game(data, pages, where)
        found = list(_pages(game, pages, pages_at))
        if data.engine is None:
            kept, found = _worked_out(game, data, found, where)
        else:
            kept = data.engine
        diary = _diary(game, data, kept, found[-1])
        _require_agreement(game, data, diary, found, where)
    except ValidationError as error:
        raise invalid(error, where) from None
    except KeyError as error:
        raise Damaged(where, f"{str(error)[:40]} is missing, or is not known") from None
    except (TypeError, ValueError, IndexError, AttributeError) as error:
        raise Damaged(where, f"its character is not one that the rules can have ({errors.describe(error)})") from None
    if game.restorer:
        character = game.restorer.alone(diary.character)
        diary = replace(diary, character=character, ended=diary.ended or game.restorer.has_ended(character))
    found = [_in_order(page, list(game.rules.scores(diary.character))) for page in found]
    diary = replace(diary, page=found[-1], seen=found[-1].number)
    return Rebuilt(where, game, diary, list(zip(found, pages, strict=True)), passed=data.passed)


def _in_order(page: Page, scores: Sequence[str]) -> Page:
    """A JSON tool may have sorted the keys."""
    opening, closing = ({name: numbers[name] for name in scores} for numbers in (page.opening, page.scores))
    return replace(page, opening=opening, scores=closing)


def _game(data: KeeperData, pages: Sequence[PageData], where: str) -> Game:
    if data.rulebook is None:
        fitting = (game for game in GAMES.values() if game.restorer and game.restorer.scores == pages[0].scores.keys())
        game = next(fitting, None)
    else:
        game = GAMES.get(data.rulebook)
    if not game:
        raise Damaged(f"{where}.rulebook", f"this service has only {' and '.join(GAMES)}")
    return game


def _pages(game: Game, pages: Sequence[PageData], where: str) -> Iterator[Page]:
    for at, (before, data) in enumerate(pairwise([pages[0], *pages])):
        parts = {part: card for part, card in (data.model_extra or {}).items() if card is not None}
        if any(card not in data.cards for card in parts.values()):
            raise Damaged(f"{where}[{at}]", "it plays a card that is not in its hand")
        shown = data.model_dump(mode="json", include={"number", "date", "cards", "scores", "final", "questions"}) | {
            "parts": parts,
            "written": len(data.story or ""),
            "reflection": data.week and (data.week.question, data.week.answer),
        }
        try:
            page = PAGE.validate_json(json.dumps({"opening": before.scores} | (data.engine or {}) | shown))
        except ValidationError as error:
            raise invalid(error, f"{where}[{at}].engine") from None
        if data.engine is None:
            rolls = game.restorer.rolls(data.dice) if game.restorer else ()
            events = (*rolls, *(event("imported", words=words) for words in data.changes))
            # Which of these were another player's words is not known, so none is ever passed on.
            scenes = tuple(event("imported", words=words, theirs=True) for words in data.scenes)
            page = replace(page, events=events, scenes=scenes)
        yield page


def _worked_out(game: Game, data: KeeperData, pages: list[Page], where: str) -> tuple[dict[str, Any], list[Page]]:
    if not (restorer := game.restorer):
        raise Damaged(f"{where}.engine", "it is missing")
    is_own = isinstance(data, DiaryData)
    character = restorer.character(data.model_extra or {}, pages) if is_own else restorer.keeper(pages)
    diary = Diary(data.name, data.began, character, pages[-1], ended=not is_own or restorer.has_ended(character))
    return game.codec.dump_python(diary, mode="json", warnings=False), restorer.pages(character, pages)


def _diary(game: Game, data: KeeperData, kept: dict[str, Any], page: Page) -> Diary[Any]:
    known = {(member["kind"], member["name"]): member for member in kept.get("cast", ())}
    shown = data.model_dump(mode="json", include={"name", "began"}) | {
        "title": data.title or "",
        "dread": data.dread or "",
        "cast": [known.get((member.kind, member.name), {}) | member.model_dump() for member in data.cast],
        "page": PAGE.dump_python(page, mode="json"),
    }
    return game.codec.validate_json(json.dumps(kept | shown))


def _require_agreement(game: Game, data: KeeperData, diary: Diary[Any], pages: Sequence[Page], where: str) -> None:
    shape = {name: len(numbers) for name, numbers in game.rules.scores(diary.character).items()}
    for scores in (scores for page in pages for scores in (page.opening, page.scores)):
        if {name: len(numbers) for name, numbers in scores.items()} != shape:
            raise Damaged(where, "a page's scores are not this game's")
    given = data.model_extra or {}
    days = (diary.page.date + timedelta(days) for days in range(_DAYS_OF_CHANGE))
    sheets = [game.view.data(one) for one in (diary, *(game.rules.as_of(diary, day).diary for day in days))]
    differences = min(([key for key in sheet if given.get(key, sheet[key]) != sheet[key]] for sheet in sheets), key=len)
    if differences:
        raise Damaged(f"{where}.{differences[0]}", "it does not agree with the rest of the diary")
