"""Playing with others, by text from 8 clients."""

from sqlalchemy import func, select

from engine.insomnia.table import MOST_PLAYERS
from service.games import INSOMNIA
from service.store.tables import codes, seats
from tests.bench import load, seed
from tests.bench.report import Figure
from tests.bench.turns import keepers


def _say(stage, texts, heard_by=1):
    """Each (player, words) is one text, which must lead to at least `heard_by` messages."""
    requests = [load.webhook(stage.settings, player.contacts[0].address, words) for player, words in texts]
    with stage.timed():
        calls = load.send(stage.settings, "sms", requests)
        received = stage.drain(len(requests) * heard_by)[1]
    assert len(received) >= len(requests) * heard_by, f"{texts[0][1].split()[0]} did not reach everyone"
    return calls


def _codes(stage):
    return dict(stage.rows(select(codes.c.player_id, codes.c.code)))


def _seated(stage):
    return stage.rows(select(func.count()).select_from(seats))[0][0]


def meetings(bench):
    """The JOIN that makes two players meet, on new diaries and on diaries of 1,000 pages."""
    for name, days in (("new", 1), ("long", 1000)):
        staged, ids = keepers(bench, days)
        with staged as stage:
            stage.serve()
            stage.prompt(ids)
            living = [player for player in stage.players(ids) if not player.notebook.diary.ended]
            pairs = list(zip(living[::2], living[1::2], strict=False))
            _say(stage, [(host, "MEET") for host, _ in pairs])
            issued = _codes(stage)
            calls = _say(stage, [(guest, f"JOIN {issued[host.id]}") for host, guest in pairs], heard_by=2)
            assert _seated(stage) == 2 * len(pairs)
        yield Figure(f"meeting_{name}_per_second", calls.rate, "meetings/s")
        yield Figure(f"meeting_{name}_p99_ms", calls.p99_ms, "ms")


def table(bench):
    """A conflict (PAIN, an AID from each other player, ROLL, SETTLE) at 40 tables of one player, and of six."""
    for players in (1, MOST_PLAYERS):
        size = players + 1
        crowd = seed.Crowd(bench.size(40) * size, days=(1, 1), rulebook=INSOMNIA.key)
        with bench.stage(crowd) as stage:
            stage.serve()
            stage.prompt(ids := range(1, crowd.count + 1))
            everyone = stage.players(ids)
            gms, *chairs = (everyone[chair::size] for chair in range(size))
            _say(stage, [(gm, "TABLE") for gm in gms])
            issued = _codes(stage)
            for chair in chairs:
                _say(stage, [(player, f"JOIN {issued[gm.id]}") for gm, player in zip(gms, chair, strict=True)])
            assert _seated(stage) == crowd.count
            names = [player.notebook.diary.name for player in chairs[0]]
            moves = [
                [(gm, f"PAIN 4 {name}: {seed.story()}") for gm, name in zip(gms, names, strict=True)],
                *([(player, "AID") for player in chair] for chair in chairs[1:]),
                [(player, f"ROLL push: {seed.story()}") for player in chairs[0]],
                [(gm, "SETTLE") for gm in gms],
            ]
            made = [_say(stage, move, heard_by=1 if move[0][1] == "AID" else size) for move in moves]
        calls = load.Calls(made[0].began, sum(one.seconds for one in made), [w for one in made for w in one.waits])
        yield Figure(f"table_of_{players}_per_second", len(gms) / calls.seconds, "conflicts/s")
        yield Figure(f"table_of_{players}_p99_ms", calls.p99_ms, "ms a move")
