"""Settings, from the environment and the settings file. A wrong one is reported by name, with the remedy."""

import difflib
import ipaddress
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import SplitResult, unquote, urlsplit

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from service import addresses, settings_file
from service.errors import PlainError

PREFIX = "DARKDIARIES_"
_ESCAPED = "with any @ / ? # [ ] or % in the password written %40 %2F %3F %23 %5B %5D or %25"
# Forms that are certainly right as they stand. They spare every command the loading of two large libraries.
_PLAIN_MAILBOX = re.compile(r"(?=.{,64}$)[a-z0-9]+(?:[._-][a-z0-9]+)*@(?:[a-z0-9]+(?:-[a-z0-9]+)*\.)+[a-z]{2,3}")
_PLAIN_NUMBER = re.compile(r"[0-9]{5,6}|\+1[2-9][0-9]{9}")
FIND_SETTINGS = "Give the service's settings with --env-file FILE, or run this in the folder that holds its .env."
INSTALL_EXTRAS = "Install Dark Diaries again as you did before, with [postgres,celery] after its name or path."


class SettingsError(PlainError):
    """Its text names the setting."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Server:
    """A mail server, from a URL such as smtps://user:password@host."""

    host: str
    port: int
    implicit_tls: bool
    """TLS from the first byte. Otherwise STARTTLS is required, except on loopback."""
    user: str
    password: str = field(repr=False)
    folder: str


@dataclass(frozen=True)
class Mailbox:
    name: str
    address: str


def _url(value: str, schemes: set[str], remedy: str) -> SplitResult:
    """The library's own complaints quote the URL, password and all."""
    try:
        url = urlsplit(value)
        if url.scheme in schemes and url.port != 0 and not url.fragment and "@" not in url.path:
            return url
    except ValueError:
        pass
    raise ValueError(remedy)


def _server(scheme: str, port: int, tls_port: int) -> Callable[[str], Server]:
    def parse(value: str) -> Server:
        remedy = f"write it as {scheme}s://user:password@host, {_ESCAPED}"
        url = _url(value, {scheme, scheme + "s"}, remedy)
        if not url.hostname or url.query or bool(url.username or scheme == "imap") != bool(url.password):
            raise ValueError(remedy)
        tls = url.scheme != scheme
        user, password, folder = (unquote(part or "") for part in (url.username, url.password, url.path.strip("/")))
        return Server(url.hostname, url.port or (tls_port if tls else port), tls, user, password, folder or "INBOX")

    return parse


def _database(value: str) -> str:
    if re.fullmatch(r"sqlite:///(?!:memory:|[$~])[^?]*[^/?]", value):
        return value
    remedy = f"write it as sqlite:////path/to/file, or as postgresql://user:password@host/database, {_ESCAPED}"
    url = _url(value, {"postgres", "postgresql", "postgresql+psycopg", "postgresql+psycopg2"}, remedy)
    if url.netloc.count("@") > 1 or "@" in url.query or not url.path.strip("/"):
        raise ValueError(remedy)
    return value


def _broker(value: str) -> str:
    remedy = f"write it as redis://:password@host:6379/0, {_ESCAPED}"
    url = _url(value, {"redis", "rediss"}, remedy)
    if not url.hostname or "@" in url.query or not re.fullmatch(r"/?\d*", url.path):
        raise ValueError(remedy)
    return value


def _path(value: Path) -> Path:
    """What a shell would have expanded or removed must not become part of a folder's name."""
    expanded = os.path.expandvars(value)
    if re.search(r"\$[\w{(]", expanded):
        raise ValueError("it names a variable that is not set. Give the full path")
    if expanded[0] in "\"'“”„‘’«":
        raise ValueError("give the path without quotes")
    try:
        return Path(expanded).expanduser()
    except RuntimeError:
        raise ValueError("there is no such home folder. Give the full path") from None


def _mailbox(value: str) -> Mailbox:
    name, address = addresses.name_and_address(value)
    normal = address if _PLAIN_MAILBOX.fullmatch(address) else addresses.email(address)
    if not normal or not normal.isascii():
        raise ValueError("give an address, such as diary@example.org or Dark Diaries <diary@example.org>")
    return Mailbox(name or "Dark Diaries", normal)


def _listen(value: str) -> tuple[str, int]:
    host, _, port = value.rpartition(":")
    if not host or not port.isdecimal() or not 0 < int(port) < 65536:
        raise ValueError("write it as host:port, such as 0.0.0.0:25")
    return host.strip("[]"), int(port)


def _web_address(value: str) -> str:
    remedy = "give the site's address and no more, such as https://diary.example.org"
    url = _url(value, {"http", "https"}, remedy)
    if not url.hostname or url.query or url.username or "/hooks/" in url.path or " " in value:
        raise ValueError(remedy)
    return url._replace(netloc=url.netloc.lower()).geturl().rstrip("/")


def _sms_number(value: str, alternative: str = "a short code") -> str:
    if _PLAIN_NUMBER.fullmatch(value):
        return value
    if value.startswith("+") and (number := addresses.phone(value)):
        return number
    raise ValueError(f"give a number with its country code, such as +12025550100, or {alternative}")


def _sms_sender(value: str) -> str:
    return value if re.fullmatch(r"MG[0-9a-fA-F]{32}", value) else _sms_number(value, "a Messaging Service SID (MG...)")


def _number(kind: Callable[[str], float], remedy: str) -> BeforeValidator:
    def read(value: str) -> float:
        try:
            return kind(value)
        except ValueError:
            raise ValueError(remedy) from None

    return BeforeValidator(read)


def _matching(pattern: str, remedy: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(remedy)
        return value

    return AfterValidator(check)


Whole = Annotated[int, _number(int, "write a whole number in digits alone, such as 1000")]
Number = Annotated[float, _number(float, "write a number with no comma or unit, such as 10 or 0.5")]
FilePath = Annotated[Path, AfterValidator(_path)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Secret = Annotated[str, _matching(r".{16,}", "use at least 16 random characters")]


def variable(name: str) -> str:
    """The environment variable behind a field of `Settings`."""
    return name.upper() if name in {"twilio_account_sid", "twilio_auth_token"} else PREFIX + name.upper()


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=variable, validate_by_name=True, allow_inf_nan=False)

    data_dir: FilePath = Field(default_factory=lambda: platformdirs.user_data_path("darkdiaries"))
    database_url: Annotated[str, AfterValidator(_database)] | None = Field(default=None, repr=False)
    broker_url: Annotated[str, AfterValidator(_broker)] | None = Field(default=None, repr=False)
    host: str = "127.0.0.1"
    port: Whole = Field(default=8000, gt=0, lt=65536)
    public_url: WebAddress | None = None
    signup: Annotated[Literal["invite", "open"], BeforeValidator(str.lower)] | None = None
    contact: str = ""
    """How players reach the operator."""
    support_line: str = "findahelpline.com"
    words_dir: FilePath | None = None
    ca_certificate: FilePath | None = None
    metrics_token: Secret | None = Field(default=None, repr=False)

    twilio_account_sid: (
        Annotated[str, _matching(r"AC\w{32}", "copy the Account SID from Twilio: AC and 32 more characters")] | None
    ) = None
    twilio_auth_token: str | None = Field(default=None, repr=False)
    sms_from: Annotated[str, AfterValidator(_sms_sender)] | None = None
    sms_number: Annotated[str, AfterValidator(_sms_number)] | None = None
    twilio_url: WebAddress | None = None

    smtp_url: Annotated[Server, PlainValidator(_server("smtp", 587, 465))] | None = None
    mail_from: Annotated[Mailbox, PlainValidator(_mailbox)] | None = None
    imap_url: Annotated[Server, PlainValidator(_server("imap", 143, 993))] | None = None
    smtp_listen: Annotated[tuple[str, int], PlainValidator(_listen)] | None = None
    smtp_certificate: FilePath | None = None
    mail_hook_secret: Secret | None = Field(default=None, repr=False)
    plus_addressing: bool = True
    shared_mailbox: bool = False
    """The mailbox is also somebody's own, so only what is addressed to the game is read."""

    telegram_token: (
        Annotated[str, _matching(r"[0-9]+:[A-Za-z0-9_-]+", "copy all of it from @BotFather: digits, a colon and more")]
        | None
    ) = Field(default=None, repr=False)
    telegram_url: WebAddress | None = None

    telegram_per_second: Number = Field(default=30, gt=0)
    sms_per_second: Number = Field(default=1, gt=0)
    mail_per_second: Number = Field(default=1, gt=0)
    connections: Whole = Field(default=2, gt=0, le=1000)
    sms_daily_cap: Whole = Field(default=1000, ge=0)
    sms_player_cap: Whole = Field(default=60, ge=0)
    sms_price: Number = Field(default=0.013, ge=0)
    """Dollars for one segment, sent or received, with the carrier's fee."""
    provider_timeout: Number = Field(default=20, gt=0)
    """Seconds that one attempt to send may take."""
    poll_seconds: Number = Field(default=10, gt=0)
    """How often the mailbox and the schedule are looked at."""

    @property
    def number_to_text(self) -> str | None:
        """A Messaging Service's SID is no number that anyone could text."""
        return self.sms_number or (None if (self.sms_from or "").startswith("MG") else self.sms_from)

    @property
    def patience(self) -> float:
        """Seconds for which work may be overdue before the service calls itself unhealthy."""
        return max(6 * self.poll_seconds, 3)

    @model_validator(mode="after")
    def _whole(self) -> Self:
        sms = ("twilio_account_sid", "twilio_auth_token", "sms_from")
        intakes = ("imap_url", "smtp_listen", "mail_hook_secret")
        mail = ("smtp_url", "mail_from")
        for any_of, needs in (
            ((*sms, "sms_number"), (*sms, "public_url")),
            (mail + intakes, mail),
            (("smtp_certificate",), ("smtp_listen",)),
        ):
            given = [name for name in any_of if getattr(self, name)]
            missing = [variable(name) for name in needs if not getattr(self, name)]
            if given and missing:
                raise ValueError(f"{variable(given[0])} is set, so set {' and '.join(missing)} too")
        if self.smtp_url and not any(getattr(self, name) for name in intakes):
            raise ValueError(f"replies by mail need a way in: set {' or '.join(map(variable, intakes))}")
        return self


def parse(values: Mapping[str, str | None]) -> Settings:
    given = {name: value.strip() for name, value in values.items() if value and value.strip()}
    known = [variable(name) for name in Settings.model_fields]
    problems = [
        f"{name} is not a setting. Did you mean {difflib.get_close_matches(name.upper(), known, 1, 0)[0]}?"
        for name in given
        if settings_file.MEANT_FOR_US.match(name) and name not in (*known, settings_file.CHOSEN)
    ]
    try:
        settings = Settings.model_validate({name: given[name] for name in known if name in given})
    except ValidationError as invalid:
        problems += [
            ": ".join([*map(str, error["loc"][:1]), error["msg"].removeprefix("Value error, ")])
            for error in invalid.errors()
        ]
    if problems:
        raise SettingsError("\n".join(problems))
    return settings


def read_one(name: str, typed: str) -> str:
    """A field's value, checked alone. Raises `ValueError` with the remedy."""
    try:
        return str(TypeAdapter(Settings.model_fields[name].rebuild_annotation()).validate_python(typed.strip()))
    except ValidationError as invalid:
        raise ValueError(invalid.errors()[0]["msg"].removeprefix("Value error, ")) from None


def _with_secrets(values: Mapping[str, str]) -> dict[str, str]:
    """NAME_FILE gives NAME as the contents of a file, which is how Docker and systemd hand over secrets."""
    found = dict(values)
    for name in map(variable, Settings.model_fields):
        if not (file := found.pop(f"{name}_FILE", "").strip()):
            continue
        if found.get(name):
            raise SettingsError(f"{name} and {name}_FILE are both set. Keep one.")
        try:
            found[name] = settings_file.text_of(_path(Path(file))).strip()
        except (settings_file.UnreadableFile, ValueError) as error:
            raise SettingsError(f"{name}_FILE: {error}") from None
        if not found[name]:
            raise SettingsError(f"{name}_FILE: {file} is empty.")
    return found


def load(unsaved: Mapping[str, str] | None = None) -> Settings:
    """The environment comes before the settings file. `unsaved` stands in for that file's lines."""
    saved = settings_file.read(settings_file.location()) if unsaved is None else unsaved
    return parse(_with_secrets(saved) | _with_secrets(os.environ))
