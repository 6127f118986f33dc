"""Photos that come with a form."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import request

from service import limits, photos
from service.conversation.turn import Turn
from service.photos import CleanPhoto
from service.web.session import admitted


@dataclass(frozen=True, slots=True)
class Uploads:
    photos: Sequence[CleanPhoto] = ()
    unusable: Sequence[str] = ()
    """The names of files that are not pictures, or are too large."""

    def __bool__(self) -> bool:
        return bool(self.photos or self.unusable)

    def report(self, turn: Turn) -> None:
        if self.unusable:
            turn.declined = True
            turn.say("web.not_photos", names=tuple(self.unusable), megabytes=limits.MAIL_BYTES // 1_000_000)


def allow() -> None:
    """Run before a request that may carry photos."""
    request.max_content_length = limits.POSTED_BYTES


def cleaned() -> Uploads:
    """This is slow, so it is done before the turn, and only for someone who is signed in."""
    # One more than a page holds, so that the turn says that some were left out.
    files = [file for file in request.files.getlist("photos") if file.filename][: limits.PHOTOS_A_PAGE + 1]
    if not files:
        return Uploads()
    with admitted():
        pass
    kept = []
    unusable = []
    for file in files:
        data = file.read(limits.MAIL_BYTES + 1)
        if photo := len(data) <= limits.MAIL_BYTES and photos.clean(data):
            kept.append(photo)
        else:
            unusable.append(str(file.filename)[:80])
    return Uploads(kept, unusable)
