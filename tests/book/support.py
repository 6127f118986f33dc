"""Diaries with photos, and the mails that carry them."""

import email
import random
from email import policy
from io import BytesIO

from PIL import Image

from service.channels.base import Address
from service.photos import CleanPhoto
from service.store import pictures


def grain(seed=0, size=(1600, 1200)):
    """A JPEG that does not compress, like a detailed photo."""
    width, height = size[0] // 4, size[1] // 4
    jpeg = BytesIO()
    Image.frombytes("RGB", (width, height), random.Random(seed).randbytes(width * height * 3)).resize(size).save(
        jpeg, "JPEG", quality=85
    )
    return jpeg.getvalue()


def paste(person, jpeg, size=(1600, 1200)):
    """Put a photo on the newest page, as an earlier release kept it: with no preview."""

    def add(work):
        notebook = work.player_at(Address("email", person.address)).notebook
        pictures.add(work, notebook.id, notebook.diary.page.number, CleanPhoto(jpeg, *size), None)

    person.room.context.write(add)


def parsed(message):
    return email.message_from_string(message["raw"], policy=policy.default)


def files_of(message):
    return {
        part.get_filename(): part.get_payload(decode=True) for part in parsed(message).walk() if part.get_filename()
    }


def markdown_book(person):
    person.say("EXPORT MD", to=person.received[-1])
    (book,) = files_of(person.received[-1]).values()
    return book.decode()
