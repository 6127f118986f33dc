"""Mail in, from an ordinary mailbox. It may be somebody's own, so nothing in it is changed."""

import hashlib
import imaplib
import json
import logging
import re
import ssl
import time
from dataclasses import asdict, dataclass, field
from email.parser import BytesHeaderParser
from email.utils import mktime_tz, parsedate_tz

from imap_tools.imap_utf7 import utf7_decode
from imap_tools.utils import encode_folder

from service import errors, limits
from service.channels.base import Fate, Inbox
from service.channels.errors import ProviderError
from service.channels.mail.transport.intake import Intake
from service.errors import Unavailable
from service.settings import Server, Settings, is_loopback

log = logging.getLogger(__name__)

SERVER = "The mail server in DARKDIARIES_IMAP_URL"
DAY = 86_400
CLOCK_SLACK = 600
"""Seconds by which the server's clock may differ from ours."""
REMEMBERED = 25 * DAY
"""The inbox may have forgotten an older mail, and would take it for new if it were moved back into the folder."""
IN_TRANSIT = 5 * DAY
"""The longest that mail servers keep trying."""
BREAKS = 3
"""Some servers hang up on a damaged mail. After this many times it is passed over, and asked for only now and then."""
_REST = 600

_FAILURES = (imaplib.IMAP4.error, OSError)
_LISTED = re.compile(r'\((?P<flags>[^)]*)\) (?:"\\?."|NIL) (?:"(?P<quoted>.*)"|(?P<bare>\S+))')
_JUNK_NAME = re.compile(r"(?:INBOX[./]|\[[\w ]+\]/)?(?:junk|spam|bulk)(?: ?e?-?mail)?", re.IGNORECASE)


def connect(settings: Settings) -> imaplib.IMAP4:
    """A signed-in connection with the folder open for reading, or `ProviderError`."""
    server = settings.imap_url
    assert server
    imap: imaplib.IMAP4 | None = None
    try:
        if server.implicit_tls:
            tls = ssl.create_default_context()
            imap = imaplib.IMAP4_SSL(server.host, server.port, ssl_context=tls, timeout=settings.provider_timeout)
        else:
            imap = imaplib.IMAP4(server.host, server.port, settings.provider_timeout)
            if not is_loopback(server.host) or "LOGINDISABLED" in imap.capabilities:
                if "STARTTLS" not in imap.capabilities:
                    raise ProviderError(f"{SERVER} does not offer STARTTLS. Try imaps://.", Fate.OUR_FAULT)
                imap.starttls(ssl.create_default_context())
        _sign_in(imap, server)
        _examine(imap, server.folder)
    except (ProviderError, UnicodeError, *_FAILURES) as error:
        _drop(imap)
        raise _explain(error) from None
    return imap


def _sign_in(imap: imaplib.IMAP4, server: Server) -> None:
    try:
        if "AUTH=PLAIN" in imap.capabilities or not (server.user + server.password).isascii():
            imap.authenticate("PLAIN", lambda _: f"\0{server.user}\0{server.password}".encode())
        else:
            imap.login(server.user, server.password)
    except imaplib.IMAP4.abort:
        raise
    except imaplib.IMAP4.error:
        why = f"{SERVER} refused the user or password. It may need an app password, or IMAP switched on."
        raise ProviderError(why, Fate.OUR_FAULT) from None


def _examine(imap: imaplib.IMAP4, folder: str) -> tuple[str, bool]:
    """Open the folder afresh. Gives its UIDVALIDITY, and whether it holds any mail."""
    status, counts = imap.select(encode_folder(folder).decode(), readonly=True)
    if status != "OK":
        raise ProviderError(f"{SERVER} cannot open the folder {folder}.", Fate.OUR_FAULT)
    return (imap.response("UIDVALIDITY")[1][-1] or b"").decode(), counts[-1] != b"0"


def junk_folder(imap: imaplib.IMAP4) -> str | None:
    """The one that the server marks as Junk (RFC 6154), or else one with a usual name."""
    named = None
    for line in imap.list()[1]:
        if not isinstance(line, bytes) or not (listed := _LISTED.fullmatch(line.decode("latin-1"))):
            continue
        name = utf7_decode(re.sub(r"\\(.)", r"\1", listed["quoted"] or listed["bare"] or "").encode("latin-1"))
        flags = listed["flags"].lower().split()
        if "\\junk" in flags:
            return name
        if _JUNK_NAME.fullmatch(name) and "\\noselect" not in flags:
            named = named or name
    return named


def latest_headers(imap: imaplib.IMAP4, folder: str, most: int) -> list[bytes]:
    """Of the newest mails in a folder."""
    try:
        last = int(imap.select(encode_folder(folder).decode(), readonly=True)[1][-1] or 0)
        parts = imap.fetch(f"{max(1, last - most + 1)}:{last}", "(BODY.PEEK[HEADER])")[1] if last else []
    except _FAILURES as error:
        raise _explain(error) from None
    return [part[1] for part in parts if isinstance(part, tuple)]


def _explain(error: BaseException) -> ProviderError:
    if isinstance(error, ProviderError):
        return error
    if isinstance(error, ssl.SSLCertVerificationError):
        return ProviderError(f"{SERVER} has a certificate that cannot be trusted for that name.", Fate.OUR_FAULT)
    if isinstance(error, ssl.SSLError):
        return ProviderError(f"{SERVER} did not agree on TLS. Port 993 takes imaps://, and 143 imap://.")
    return ProviderError(f"{SERVER} cannot be reached, or broke off. If this lasts, check its host and port.")


def _drop(imap: imaplib.IMAP4 | None) -> None:
    if imap:
        try:
            imap.shutdown()
        except OSError:
            log.debug("the mailbox's connection had closed already")


@dataclass(frozen=True, order=True)
class _Entry:
    uid: int
    arrived: int
    size: int


@dataclass
class _Place:
    """How far the folder has been read: by UID, and by the server's time of arrival for when UIDs are reset."""

    validity: str
    began: int
    arrived: int
    sizes: list[int] = field(default_factory=list)
    """Tells apart the mails that arrived in that very second."""
    uid: int = 0
    withheld: list[int] = field(default_factory=list)
    """Earlier UIDs that the server would not give out, to be asked for again."""

    def is_past(self, entry: _Entry) -> bool:
        return entry.arrived < self.arrived or (entry.arrived == self.arrived and entry.size in self.sizes)

    def advance(self, entry: _Entry) -> None:
        self.uid = max(self.uid, entry.uid)
        if not self.is_past(entry) and entry.arrived < time.time() + CLOCK_SLACK:
            self.sizes = [*self.sizes, entry.size] if entry.arrived == self.arrived else [entry.size]
            self.arrived = entry.arrived

    def distrust_the_future(self) -> None:
        """A clock that was fast has been put right."""
        if max(self.began, self.arrived) > time.time() + CLOCK_SLACK:
            self.arrived = int(time.time()) - DAY
            self.began = min(self.began, self.arrived)
            self.sizes = []


def _date(text: str) -> int | None:
    try:
        if parts := parsedate_tz(text):
            return mktime_tz(parts)
    except (ValueError, OverflowError) as error:
        log.warning("the date of a mail cannot be read: %s", error)
    return None


def _entries(imap: imaplib.IMAP4, uids: str) -> list[_Entry]:
    status, lines = imap.uid("FETCH", uids, "(INTERNALDATE RFC822.SIZE)")
    if status != "OK":
        raise imaplib.IMAP4.error
    entries = []
    for line in lines:
        items = dict(re.findall(r'(UID|INTERNALDATE|RFC822\.SIZE) ("[^"]*"|\d+)', (line or b"").decode("latin-1")))
        # News of flags that someone else has changed comes mixed in.
        if len(items) == 3:
            arrived = _date(items["INTERNALDATE"].strip('"')) or int(time.time())
            entries.append(_Entry(int(items["UID"]), arrived, int(items["RFC822.SIZE"])))
    return sorted(entries)


def _newest(imap: imaplib.IMAP4, validity: str, any_mail: bool) -> _Place:
    """The times are the server's wherever it has one to give."""
    place = _Place(validity, began=0, arrived=0)
    # The last by UID need not be the last to arrive, nor alone in its second.
    for last in _entries(imap, "*") if any_mail else ():
        for entry in _entries(imap, f"{max(1, last.uid - 100)}:{last.uid}"):
            place.advance(entry)
    place.arrived = place.arrived or int(time.time()) - DAY
    place.began = place.arrived
    return place


class ImapReader:
    """Keeps its connection between passes, since providers limit sign-ins. For one thread at a time."""

    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        assert settings.imap_url
        self._settings = settings
        self._server = settings.imap_url
        self._intake = Intake(settings, inbox)
        self._imap: imaplib.IMAP4 | None = None
        self._folder = _Folder(self._server, self._server.folder, self._intake, junk=False)
        self._junk: _Folder | None = None

    def poll(self) -> None:
        """Hand in the mail that is new since the last pass. Raises `ProviderError` or `Unavailable`."""
        if self._imap:
            try:
                return self._read(self._imap)
            except _FAILURES:
                log.debug("the mailbox's connection broke, and is opened again")
                self.close()
        self._imap = connect(self._settings)
        try:
            return self._read(self._imap)
        except _FAILURES as error:
            self.close()
            raise _explain(error) from None

    def close(self) -> None:
        _drop(self._imap)
        self._imap = None

    def _read(self, imap: imaplib.IMAP4) -> None:
        withheld = self._folder.read(imap)
        self._read_junk(imap)
        if withheld:
            raise ProviderError(f"{SERVER} will not give out {withheld} of its mails. The rest were read.")

    def _read_junk(self, imap: imaplib.IMAP4) -> None:
        """The folder may come and go with the spam, and trouble with it is no fault of the mailbox."""
        if not self._junk and (name := junk_folder(imap)) and name != self._server.folder:
            self._junk = _Folder(self._server, name, self._intake, junk=True)
        try:
            if self._junk:
                self._junk.read(imap)
        except ProviderError as error:
            log.info("%s", error)
            self._junk = None


class _Folder:
    """One folder, and how far it has been read."""

    def __init__(self, server: Server, name: str, intake: Intake, *, junk: bool) -> None:
        self._name = name
        self._intake = intake
        self._is_junk = junk
        self._broke: dict[int, list[float]] = {}
        self._key = "imap:" + hashlib.sha256(f"{server.host} {server.user} {name}".lower().encode()).hexdigest()

    def read(self, imap: imaplib.IMAP4) -> int:
        """Hand in what is new. Gives the number of mails that the server withholds."""
        validity, any_mail = _examine(imap, self._name)
        if note := self._intake.inbox.recall(self._key):
            place = _Place(**json.loads(note))
            place.distrust_the_future()
        elif self._is_junk:
            # It may have been made for the very reply that is in it.
            since = int(time.time()) - IN_TRANSIT
            self._save(place := _Place(validity, began=since, arrived=since))
        else:
            self._save(place := _newest(imap, validity, any_mail))
        if any_mail and place.validity == validity:
            self._read_on(imap, place)
        elif any_mail:
            self._find_place(imap, place, validity)
        return len(place.withheld)

    def _read_on(self, imap: imaplib.IMAP4, place: _Place) -> None:
        if place.withheld and (still := [uid for uid in place.withheld if not self._take(imap, uid)]) != place.withheld:
            place.withheld = still
            self._save(place)
        # "N:*" includes the last mail even when its UID is below N.
        entries = [entry for entry in _entries(imap, f"{place.uid + 1}:*") if entry.uid > place.uid]
        for entry in entries:
            is_recent = entry.arrived >= max(place.began, place.arrived - REMEMBERED)
            if is_recent and not self._take(imap, entry.uid, entry.arrived):
                place.withheld.append(entry.uid)
            place.advance(entry)
            if is_recent or entry is entries[-1]:
                self._save(place)

    def _find_place(self, imap: imaplib.IMAP4, place: _Place, validity: str) -> None:
        entries = _entries(imap, "1:*")
        # A rebuilt folder may say that all of its mail has just arrived, so each mail's own date is heeded too.
        written_since = max(place.began + 1, place.arrived - IN_TRANSIT)
        new = [entry for entry in entries if not place.is_past(entry)]
        place.withheld = [entry.uid for entry in new if not self._take(imap, entry.uid, entry.arrived, written_since)]
        place.validity = validity
        place.uid = 0
        for entry in entries:
            place.advance(entry)
        self._save(place)

    def _take(self, imap: imaplib.IMAP4, uid: int, arrived: int | None = None, written_since: int = 0) -> bool:
        """False if the mail cannot be had just now. One that has been deleted meanwhile counts as taken."""
        broke = self._broke.get(uid, [])
        if len(broke) >= BREAKS and time.monotonic() < broke[-1] + _REST:
            return False
        self._broke[uid] = [*broke[-BREAKS:], time.monotonic()]
        status, parts = imap.uid("FETCH", str(uid), f"(BODY.PEEK[]<0.{limits.MAIL_BYTES + 1}>)")
        del self._broke[uid]
        if status != "OK":
            return False
        try:
            for raw in (part[1] for part in parts if isinstance(part, tuple)):
                written = written_since and _date(str(BytesHeaderParser().parsebytes(raw)["Date"]))
                if not written or written >= written_since:
                    self._intake.store(raw, received_at=min(arrived or time.time(), time.time()), junk=self._is_junk)
        except Unavailable:
            raise
        except Exception as error:
            log.error("mail %d of the mailbox is passed over for now: %s", uid, errors.describe(error))
            self._broke[uid] = [time.monotonic()] * BREAKS
            return False
        return True

    def _save(self, place: _Place) -> None:
        self._intake.inbox.remember(self._key, json.dumps(asdict(place)))
