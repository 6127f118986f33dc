"""An old page's JSON, compressed in its own row. A page that is changed is stored plainly again."""

import zlib

from sqlalchemy import bindparam, delete, insert, select

from service.store.tables import diaries, pages
from service.store.work import Work

STORED = pages.c.data, pages.c.packed
"""The columns that `json_of` takes."""
HAS_SCENES = pages.c.data.contains('"scenes":[{')
"""Such a page is never packed, so that SQL can find it."""
_AT_ONCE = 500

_DICTIONARY = (
    b'"opening":{"discipline":[3],"exhaustion":[0],"madness":[0],"responses":[0],"despair":[0],"hope":[0],"dawn":[0]},'
    b'"parts":{"faced":"2H"},"played":true,"events":[{"kind":"insomnia.faced","facts":{"card":"2H","pain":2}},'
    b'{"kind":"insomnia.called","facts":{"push":true,"mad":0,"minor":false,"major":false,"power":false}},'
    b'{"kind":"insomnia.dice","facts":{"pools":["discipline","exhaustion","pain"],"helpers":[],"faces":["4 2 1"]}},'
    b'{"kind":"insomnia.result","facts":{"won":true,"dominant":"exhaustion","successes":2,"against":0,"hope":0}},'
    b'{"kind":"insomnia.dawn","facts":{"gained":2}},{"kind":"insomnia.effect","facts":{"cause":"pain","effect":"'
    b"Looking back at Day something that has been before the last time, without anyone there who could have "
    b'about it? How long would it take?","Where were you when nobody was?","Which of them do you want, and why?",'
    b'"mood":"","final":true,"reflection":["],"carried":1,"handless":true}'
    b'{"kind":"none_exhausted","facts":{"suit":null,"source":"advantage"}},{"kind":"lost","facts":{"suit":"spades",'
    b'{"kind":"nothing","facts":{"source":"JC"}},{"kind":"avoided","facts":{"suit":"diamonds","until":"20'
    b'{"number":1,"date":"2031-03-03","opening":{"connections":[5,5],"wealth":[4,4],"possessions":[2,2],'
    b'"skills":[7,7]},"scores":{"connections":[5,3],"cards":["7H","QS","3C"],'
    b'"parts":{"positive":"QS","negative":"7H","discard":"3C"},"played":true,'
    b'"events":[{"kind":"gained","facts":{"suit":"hearts","source":"acquisition"}},'
    b'{"kind":"refreshed","facts":{"suit":"spades","points":1,"source":"advantage"}},'
    b'{"kind":"exhausted","facts":{"suit":"clubs","points":1,"until":"2031-03-10","source":"sacrifice"}}],'
    b'"written":28,"questions":["What did you find today, and what was it?","Who is in your room?"],"skipped":1}'
)
"""What most pages say. No packed page can be read without these exact bytes, so they are never changed."""

_PLAIN = select(pages).join(diaries).where(diaries.c.player_id == bindparam("player"))
_PLAIN = _PLAIN.where(pages.c.packed.is_(None), ~HAS_SCENES).order_by(*pages.primary_key).limit(_AT_ONCE)
_DROP = delete(pages).where(pages.c.diary_id == bindparam("diary"), pages.c.number == bindparam("page"))


def json_of(data: str, packed: bytes | None) -> str | bytes:
    return zlib.decompressobj(zdict=_DICTIONARY).decompress(packed) if packed else data


def _packed(data: str) -> bytes:
    packer = zlib.compressobj(zlib.Z_BEST_COMPRESSION, zdict=_DICTIONARY)
    return packer.compress(data.encode()) + packer.flush()


def pack_some(work: Work, player_id: int) -> bool:
    """Whether there may be more.

    The rows are written anew, since SQLite would not use the room that an UPDATE left. Even the newest goes with
    them, or it would leave a gap among them later.
    """
    if not work.player_without_diary(player_id):
        return False
    rows = work.connection.execute(_PLAIN, {"player": player_id}).mappings().all()
    if rows:
        work.connection.execute(_DROP, [{"diary": row["diary_id"], "page": row["number"]} for row in rows])
        work.connection.execute(insert(pages), [{**row, "data": "", "packed": _packed(row["data"])} for row in rows])
    return len(rows) == _AT_ONCE
