"""What `init` asks about a mailbox, and what it knows of the usual providers."""

from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from service import addresses
from service.channels.setup import Answers, InitQuestion, InitQuestions


@dataclass(frozen=True)
class Provider:
    name: str
    domains: tuple[str, ...]
    smtp: str
    imap: str
    advice: str = "Make an app password in the account's security settings."
    has_plus_addressing: bool = True


_GMAIL = Provider(
    "Gmail",
    ("gmail.com", "googlemail.com"),
    "smtps://smtp.gmail.com",
    "imaps://imap.gmail.com",
    "Switch on 2-Step Verification, then make an app password at https://myaccount.google.com/apppasswords.",
)
_SWITCH_ON_IMAP = "Switch on IMAP in the account's settings. With two-factor sign-in, make an app password."
PROVIDERS = (
    _GMAIL,
    Provider("Fastmail", ("fastmail.com", "fastmail.fm"), "smtps://smtp.fastmail.com", "imaps://imap.fastmail.com"),
    Provider("iCloud", ("icloud.com", "me.com", "mac.com"), "smtp://smtp.mail.me.com", "imaps://imap.mail.me.com"),
    Provider("mailbox.org", ("mailbox.org",), "smtps://smtp.mailbox.org", "imaps://imap.mailbox.org"),
    Provider("Posteo", ("posteo.de", "posteo.net"), "smtps://posteo.de", "imaps://posteo.de"),
    Provider("Zoho", ("zohomail.com", "zoho.com"), "smtps://smtp.zoho.com", "imaps://imap.zoho.com", _SWITCH_ON_IMAP),
    Provider(
        "Yahoo",
        ("yahoo.com", "yahoo.co.uk", "ymail.com"),
        "smtps://smtp.mail.yahoo.com",
        "imaps://imap.mail.yahoo.com",
        has_plus_addressing=False,
    ),
    Provider("AOL", ("aol.com",), "smtps://smtp.aol.com", "imaps://imap.aol.com", has_plus_addressing=False),
    Provider("GMX", ("gmx.de", "gmx.net"), "smtp://mail.gmx.net", "imaps://imap.gmx.net", _SWITCH_ON_IMAP, False),
)
_WITHOUT_PASSWORDS = ("outlook.com", "hotmail.com", "hotmail.co.uk", "live.com", "msn.com")


def _address(typed: str) -> str:
    if not (address := addresses.email(typed)) or not address.isascii():
        raise ValueError("give an address, such as my.diary@example.org")
    if address.rpartition("@")[2] in _WITHOUT_PASSWORDS:
        raise ValueError("Microsoft lets no program read a mailbox with a password. Use another provider's")
    return address


def _server(typed: str, scheme: str, tls_port: int) -> str:
    """From a host, a host and port, or a URL. With no port, or TLS's own, TLS begins at once."""
    typed = typed.strip().lower()
    remedy = ValueError(f"give a host such as {scheme}.example.org, with :PORT if it is not {tls_port}")
    try:
        url = urlsplit(typed if "://" in typed else f"//{typed}")
        usual = f"{scheme}s" if url.port in (None, tls_port) else scheme
    except ValueError:
        raise remedy from None
    is_bare = url.hostname and not url.username and " " not in typed and not url.path.strip("/")
    if not is_bare or url.scheme not in ("", scheme, f"{scheme}s"):
        raise remedy
    return f"{url.scheme or usual}://{url.netloc}"


def _smtp(typed: str) -> str:
    for provider in PROVIDERS:
        if typed.strip().lower() in (provider.name.lower(), urlsplit(provider.smtp).hostname):
            return provider.smtp
    return _server(typed, "smtp", 465)


def _smtp_of_domain(answers: Answers) -> str | None:
    domain = answers["mail-address"].rpartition("@")[2]
    return next((provider.smtp for provider in PROVIDERS if domain in provider.domains), None)


def _provider(answers: Answers) -> Provider | None:
    host = urlsplit(answers["smtp-host"]).hostname
    return next((provider for provider in PROVIDERS if urlsplit(provider.smtp).hostname == host), None)


def _settings(answers: Answers) -> dict[str, str]:
    provider = _provider(answers)
    password = answers["mail-password"]
    if provider is _GMAIL:
        password = "".join(password.split())  # Google shows it in groups of four. Elsewhere a space may be part of it.
    login = f"://{quote(answers['mail-user'], safe='')}:{quote(password, safe='')}@"
    return {
        "mail_from": answers["mail-address"],
        "smtp_url": answers["smtp-host"].replace("://", login),
        "imap_url": answers["imap-host"].replace("://", login),
        "shared_mailbox": answers["own-mailbox"],
        "plus_addressing": "false" if provider and not provider.has_plus_addressing else "",
    }


QUESTIONS = InitQuestions(
    "a mailbox",
    (
        InitQuestion("mail-address", "The mailbox's address", _address),
        InitQuestion(
            "smtp-host",
            "Its outgoing (SMTP) server",
            _smtp,
            known=_smtp_of_domain,
            advice=lambda _: f"Give a host, host:port, or one of: {', '.join(one.name for one in PROVIDERS)}.",
        ),
        InitQuestion(
            "imap-host",
            "Its incoming (IMAP) server",
            lambda typed: _server(typed, "imap", 993),
            known=lambda answers: provider.imap if (provider := _provider(answers)) else None,
        ),
        InitQuestion(
            "mail-user",
            "The name to sign in with",
            known=lambda answers: answers["mail-address"] if _provider(answers) else None,
            default=lambda answers: answers["mail-address"],
        ),
        InitQuestion(
            "mail-password",
            "Its password, as it is shown",
            secret=True,
            advice=lambda answers: provider.advice if (provider := _provider(answers)) else None,
        ),
        InitQuestion(
            "own-mailbox",
            "Is this mailbox also your own?",
            yes_or_no=True,
            default=lambda _: "true",
            advice=lambda _: "If you use the mailbox yourself, only what is addressed to the game is read.",
        ),
    ),
    _settings,
)
