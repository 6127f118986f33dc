"""The pictures that came with a text."""

import mimetypes
import re

import requests

from service import limits
from service.channels.base import Arrival, File
from service.channels.errors import ProviderError
from service.channels.sms import api, reading
from service.errors import Unavailable
from service.settings import Settings


def fetch(settings: Settings, arrival: Arrival) -> tuple[File, ...]:
    """Its files, within the size of one mail. Raises `Unavailable` if a later try may get more.

    One that will never be had is left empty, so that the player is told of it.
    """
    files: list[File] = []
    with requests.Session() as session:
        # The session drops these on a redirect to another host, such as Twilio's file store.
        session.auth = str(settings.twilio_account_sid), str(settings.twilio_auth_token)
        for number, url in enumerate(reading.media_urls(arrival) or _listed(settings, arrival), 1):
            room = limits.MAIL_BYTES - sum(len(file.data) for file in files)
            file = _is_twilios(settings, url) and _download(session, url, number, room, settings.provider_timeout)
            files.append(file or File(f"mms-{number}", "application/octet-stream", b""))
    return tuple(files)


def _listed(settings: Settings, arrival: Arrival) -> list[str]:
    """A text that did not come by webhook has only a count of its files."""
    if not reading.has_media(arrival):
        return []
    try:
        with api.connect(settings) as client:
            files = client.messages(arrival.key).media.list(limit=20)
    except ProviderError as error:
        raise Unavailable(str(error)) from None
    return [api.base_url(settings) + file.uri.removesuffix(".json") for file in files]


def _is_twilios(settings: Settings, url: str) -> bool:
    if url.startswith(api.base_url(settings) + "/"):
        return True
    return not settings.twilio_url and re.match(r"https://api\.([a-z0-9-]+\.)*twilio\.com/", url) is not None


def _download(session: requests.Session, url: str, number: int, room: int, timeout: float) -> File | None:
    try:
        with session.get(url, stream=True, timeout=timeout) as response:
            if response.status_code in {408, 429} or response.status_code >= 500:
                raise Unavailable("Twilio cannot give out a picture just now.")
            if response.status_code != 200:
                return None
            data = bytearray()
            for chunk in response.iter_content(1 << 16):
                data += chunk
                if len(data) > room:
                    return None
    except requests.TooManyRedirects:
        return None
    except requests.RequestException:
        raise Unavailable("A picture could not be fetched from Twilio.") from None
    media_type = response.headers.get("Content-Type", "application/octet-stream").partition(";")[0].strip().lower()
    return File(f"mms-{number}{mimetypes.guess_extension(media_type) or ''}", media_type, bytes(data))
