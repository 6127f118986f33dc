"""Cards and dice as SVG. Pips are drawn, so that no font can turn them into emoji."""

from templates.book.wording import JOKER

INK, RED = "#221d1a", "#9e1b1b"
PIPS = {
    "S": "M0-10C-3-5-9-2-9 2.5-9 7-3 8-1 4.5-1 7-2 9-3.5 10H3.5C2 9 1 7 1 4.5 3 8 9 7 9 2.5 9-2 3-5 0-10Z",
    "D": "M0-10Q3-4.5 8 0 3 4.5 0 10-3 4.5-8 0-3-4.5 0-10Z",
    "H": "M0 9.5C-3 4-9 1-9-4-9-10-1.5-10.5 0-5 1.5-10.5 9-10 9-4 9 1 3 4 0 9.5Z",
    "C": "M-2.6-1.6A4.6 4.6 0 1 1 2.6-1.6 4.6 4.6 0 1 1 1 4.3Q1 8 3.5 10H-3.5Q-1 8-1 4.3A4.6 4.6 0 1 1-2.6-1.6Z",
    "K": "M0-10 2-2 10 0 2 2 0 10-2 2-10 0-2-2Z",
}
# For each rank, the heights of the pips in the two side columns, then in the middle one.
COLUMNS: dict[str, tuple[tuple[int, ...], tuple[int, ...]]] = {
    "2": ((), (-25, 25)),
    "3": ((), (-25, 0, 25)),
    "4": ((-25, 25), ()),
    "5": ((-25, 25), (0,)),
    "6": ((-25, 0, 25), ()),
    "7": ((-25, 0, 25), (-13,)),
    "8": ((-25, 0, 25), (-13, 13)),
    "9": ((-27, -9, 9, 27), (0,)),
    "10": ((-27, -9, 9, 27), (-18, 18)),
}
CROWNS = {
    "J": "M-10-7-7-18 0-13 7-18 10-7Z",
    "Q": "M-9-7-12-19-6-13-4-21 0-14 4-21 6-13 12-19 9-7Z",
    "K": "M-10-7-12-21-5-14 0-24 5-14 12-21 10-7Z",
}
DICE = {"white": ("#fff", INK), "grey": ("#68686d", "#fff"), "red": (RED, "#fff"), "purple": ("#5b3a8c", "#fff")}
SPOTS = {"1": (4,), "2": (2, 6), "3": (2, 4, 6), "4": (0, 2, 6, 8), "5": (0, 2, 4, 6, 8), "6": (0, 2, 3, 5, 6, 8)}
SERIF = 'font-family="Libertinus Serif,Georgia,serif" font-weight="bold" text-anchor="middle"'


def card(code: str) -> str:
    rank = code[:-1]
    suit = code[-1]
    if code == "JK":
        letters = (f'<text x="-25" y="{-34 + 9 * row}">{letter}</text>' for row, letter in enumerate(JOKER.upper()))
        corner = f'<g font-size="10">{"".join(letters)}</g>'
        middle = _pip(suit, 0, 0, 1.9)
    else:
        corner = f'<text x="-24" y="-30" font-size="16">{rank}</text>{_pip(suit, -24, -22, 0.48)}'
        middle = _middle(rank, suit)
    paper, ink = (INK, "#fff") if code == "JK" else ("#fff", RED if suit in "DH" else INK)
    return _svg(
        70,
        98,
        f'<rect x=".5" y=".5" width="69" height="97" rx="6" fill="{paper}" stroke="#5d554d" stroke-width=".8"/>'
        f'<g transform="translate(35 49)" fill="{ink}" {SERIF}>'
        f'{corner}<g transform="rotate(180)">{corner}</g>{middle}</g>',
    )


def die(colour: str, face: str) -> str:
    body, ink = DICE[colour]
    spots = "".join(f'<circle cx="{6 + spot % 3 * 5}" cy="{6 + spot // 3 * 5}" r="1.9"/>' for spot in SPOTS[face])
    edge = f'<rect x=".5" y=".5" width="21" height="21" rx="4" fill="{body}" stroke="{INK}" stroke-width=".7"/>'
    return _svg(22, 22, f'{edge}<g fill="{ink}">{spots}</g>')


def _middle(rank: str, suit: str) -> str:
    if rank == "A":
        return _pip(suit, 0, 0, 1.8)
    if rank in CROWNS:
        frame = '<rect x="-15" y="-32" width="30" height="64" rx="2" fill="#f3ecdc"/>'
        return f'{frame}<path d="{CROWNS[rank]}"/>{_pip(suit, 0, 9, 1.15)}'
    sides, centre = COLUMNS[rank]
    places = [(x, y) for x in (-10, 10) for y in sides] + [(0, y) for y in centre]
    return "".join(_pip(suit, x, y, -0.6 if y > 0 else 0.6) for x, y in places)


def _pip(suit: str, x: int, y: int, scale: float) -> str:
    return f'<path transform="translate({x} {y}) scale({scale})" d="{PIPS[suit]}"/>'


def _svg(width: int, height: int, body: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{body}</svg>'
