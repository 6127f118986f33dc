"""club.toml and phrases.toml.

A phrase may fill in the facts that ours has, and choose between wordings. It can call nothing and reach nothing: any
part that is not on the short list here must be, exactly, a part of the phrase that it replaces.
"""

import re
from collections.abc import Iterator

from jinja2 import TemplateSyntaxError, nodes

from templates import wording
from templates.own import OwnWords
from templates.own_files.source import Source, commented, leaves

_CLUB = {"name": 60, "terms": 10_000}
"""With the most characters of each."""
_FORMS = {"long": (False,), "sms": (True,)}
_INERT = (
    *(nodes.Template, nodes.Output, nodes.TemplateData, nodes.Const, nodes.Concat),
    *(nodes.If, nodes.CondExpr, nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not),
)
_FILTERS = {"upper", "lower", "capitalize", "title", "counted", "listing"}
_NEEDED_FACTS = {"code", "url"}
_SEE = "`darkdiaries example phrases` lists them all."


def read_club(source: Source, words: OwnWords) -> None:
    """These are plain text."""
    for place, value in leaves(source.table):
        key = ".".join(place).removeprefix("club.")
        if key not in _CLUB:
            raise source.unknown(place, _CLUB, f"This file takes {' and '.join(_CLUB)}.")
        if not isinstance(value, str) or len(value) > _CLUB[key]:
            raise source.fault(place, f"must be words in quotes, {_CLUB[key]:,} characters at most.")
        for brief in (False, True):
            words.phrases[f"club.{key}", brief] = " ".join(value.split()) if key == "name" else value.strip()


def read(source: Source, words: OwnWords) -> None:
    ours = wording.phrases()
    for place, value in leaves(source.table):
        kind = ".".join(place)
        forms: tuple[bool, ...] = (False, True)
        if kind not in ours and (split := kind.rpartition("."))[2] in _FORMS:
            kind = split[0]
            forms = _FORMS[split[2]]
        if kind not in ours:
            raise source.unknown(place, ours, _SEE)
        if kind.removeprefix("club.") in _CLUB:
            raise source.fault(place, "belongs in club.toml.")
        if not isinstance(value, str) or not value.strip():
            raise source.fault(place, "must be words in quotes.")
        try:
            _check(value, ours[kind], forms)
            template = wording.JINJA.from_string(value)
        except TemplateSyntaxError as error:
            line = value.split("\n")[error.lineno - 1]
            raise source.fault(place, f"cannot be used: {(error.message or '').rstrip('.')}.", line) from None
        words.phrases |= {(kind, brief): template for brief in forms}


def _check(text: str, ours: tuple[str, str], forms: tuple[bool, ...]) -> None:
    """Raises `TemplateSyntaxError`."""
    parse = wording.JINJA.parse
    theirs = parse(text)
    allowed = [part for form in ours for part in parse(form).find_all(nodes.Node)]
    facts = {part.name for part in allowed if isinstance(part, nodes.Name)}
    loops = [part for part in allowed if isinstance(part, nodes.For)]
    if len(list(theirs.find_all(nodes.For))) > len(loops):
        raise TemplateSyntaxError("it may repeat only what the usual phrase repeats", 1)
    for part in _new_parts(theirs, allowed, loops):
        if isinstance(part, nodes.Name):
            if part.name not in facts:
                on_offer = f"It has {', '.join(sorted(facts))}" if facts else "It has none"
                raise TemplateSyntaxError(f"it has no fact called {part.name}. {on_offer}", part.lineno)
        elif not isinstance(part, _INERT) and not _is_plain_filter(part):
            raise TemplateSyntaxError("it may only fill in {{ facts }} and choose with if", part.lineno or 1)
    if single := next(
        filter(None, (re.search(r"\{\s*(\w+)\s*\}", part.data) for part in theirs.find_all(nodes.TemplateData))), None
    ):
        raise TemplateSyntaxError(f"write a fact in two pairs of braces, as {{{{ {single[1]} }}}}", 1)
    for form in (ours[brief] for brief in forms):
        for fact in _NEEDED_FACTS & _facts(parse(form)) - _facts(theirs):
            raise TemplateSyntaxError(f"it must keep {{{{ {fact} }}}}", 1)
        if "STOP" in form and "STOP" not in text:
            raise TemplateSyntaxError("it must still tell of STOP", 1)


def _facts(template: nodes.Template) -> set[str]:
    return {name.name for name in template.find_all(nodes.Name)}


def _new_parts(part: nodes.Node, allowed: list[nodes.Node], loops: list[nodes.For]) -> Iterator[nodes.Node]:
    if part in allowed:
        return
    is_our_loop = isinstance(part, nodes.For) and any(
        (part.target, part.iter, part.recursive) == (loop.target, loop.iter, loop.recursive) for loop in loops
    )
    if not is_our_loop:
        yield part
    for child in part.iter_child_nodes():
        yield from _new_parts(child, allowed, loops)


def _is_plain_filter(part: nodes.Node) -> bool:
    return isinstance(part, nodes.Filter) and part.name in _FILTERS and isinstance(part.node, nodes.Name)


def example() -> Iterator[str]:
    yield "# phrases.toml. Remove the # from a line and change its words. A name that ends in .long is for mail and the"
    yield "# web, one that ends in .sms is for texts, and one without either is for both."
    for kind, (long, brief) in sorted(wording.phrases().items()):
        if kind.removeprefix("club.") not in _CLUB and long and brief:
            forms = {kind: long} if long == brief else {f"{kind}.long": long, f"{kind}.sms": brief}
            yield from (commented(".".join(map(_key, name.split("."))), text) for name, text in forms.items())


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else f'"{key}"'
