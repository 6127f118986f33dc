"""Updates, as arrivals and as what their senders said."""

import json
import re
from hashlib import sha256
from typing import Any

from service.channels.base import Arrival, Decoded, File, Ignored, Incoming, Records, Sent
from service.channels.telegram import keyboard

CHANNEL = "telegram"
KINDS = ("message", "edited_message", "callback_query", "my_chat_member")
_LARGEST_DOWNLOAD = 20_000_000
_SLASH = re.compile(r"/([A-Za-z]+)(?:@\w+)?(?:\s+(.*))?", re.DOTALL)
_NOTICES = {
    *("pinned_message", "message_auto_delete_timer_changed", "chat_background_set", "write_access_allowed"),
    *("forum_topic_created", "forum_topic_edited", "checklist_tasks_done", "checklist_tasks_added"),
}
LEFT_OUT = File("", "application/octet-stream", b"")

Json = dict[str, Any]


def _key(bot: str, chat: object, *parts: object) -> str:
    """A key outlasts DELETE, so it must not show whose it was. An update's id is no key: Telegram may use one again."""
    return sha256(json.dumps([bot, chat, *parts]).encode()).hexdigest()[:40]


def arrival(bot: str, update: Json) -> Arrival | None:
    """None if it is nothing that anyone did in a chat."""
    kind = next((kind for kind in KINDS if kind in update), "")
    body = update.get(kind, {})
    message = body.get("message", {}) if kind == "callback_query" else body
    if not (chat := message.get("chat")):
        return None
    if kind == "message":
        key = _key(bot, chat["id"], message["message_id"])
    elif kind == "callback_query":
        # Each tap has an id of its own, but a button counts once.
        key = _key(bot, chat["id"], message["message_id"], body.get("data"))
    else:
        key = _key(bot, chat["id"], kind, body.get("edit_date") or body["date"], update["update_id"])
    if chat["type"] != "private":
        if kind != "message" and _status(body) not in ("member", "administrator"):
            return None
        # What people say in a group is none of ours to keep.
        kind = "group"
        body = {}
    return Arrival(CHANNEL, key, str(chat["id"]), json.dumps({"bot": bot, "kind": kind, "body": body}).encode())


def _status(body: Json) -> str:
    return str(body.get("new_chat_member", {}).get("status", ""))


def _body(arrival: Arrival) -> Json:
    body: Json = json.loads(arrival.raw)["body"]
    return body


def sent_at(arrival: Arrival) -> float | None:
    body = _body(arrival)
    return body.get("edit_date") or body.get("date")


def whole_text(arrival: Arrival) -> str:
    return _words(_body(arrival))


def _words(body: Json) -> str:
    return body.get("text") or body.get("caption") or keyboard.read(body.get("data", ""))[1]


def picture(arrival: Arrival) -> Json | None:
    """A new message's photo at its largest, or a picture that was sent as a file."""
    stored = json.loads(arrival.raw)
    return _picture(stored["body"]) if stored["kind"] == "message" else None


def _picture(message: Json) -> Json | None:
    found: list[Json] = message.get("photo", [])
    if message.get("document", {}).get("mime_type", "").startswith("image/"):
        found = [message["document"]]
    fitting = [one for one in found if one.get("file_size", 0) <= _LARGEST_DOWNLOAD]
    return max(fitting, key=lambda one: one.get("width", 0), default=None)


def read(arrival: Arrival, records: Records) -> Decoded:
    stored = json.loads(arrival.raw)
    body = stored["body"]
    match stored["kind"]:
        case "group":
            return Incoming("", turned_away="channel.telegram.group")
        case "my_chat_member" if _status(body) == "kicked":
            return Incoming("STOP", proven=True, answered=True)
        case "my_chat_member":
            return Ignored("the bot was started or unblocked")
        case "callback_query":
            stamp, words = keyboard.read(body.get("data", ""))
            if not words:
                return Ignored("a button that is not ours")
            return Incoming(words, proven=True, stamp=stamp)
        case "edited_message" if "text" in body or "caption" in body or _picture(body):
            original = _key(stored["bot"], body["chat"]["id"], body["message_id"])
            return Incoming(_as_typed(arrival, _words(body), records), proven=True, edits=original)
        case "edited_message":
            return Ignored("an edit with no words")
    return _message(arrival, body, records)


def _message(arrival: Arrival, message: Json, records: Records) -> Decoded:
    if not _NOTICES.isdisjoint(message):
        return Ignored("a notice from Telegram, such as of a pinned message")
    album = message.get("media_group_id")
    return Incoming(
        _as_typed(arrival, _words(message), records),
        proven=True,
        answers=_ours(arrival, message.get("reply_to_message"), records),
        files=() if "text" in message or _picture(message) else (LEFT_OUT,),
        received_at=message["date"],
        habits=album,
        album=None if not album else "more" if album == records.habits(arrival.sender) else "first",
    )


def _as_typed(arrival: Arrival, text: str, records: Records) -> str:
    """`/cards` is CARDS, and an invitation's link sends `/start` with its code."""
    if not (slash := _SLASH.fullmatch(text.strip())):
        return text
    word = slash[1].lower()
    rest = slash[2] or ""
    if word != "start":
        return records.command(word, rest) or text
    is_playing = records.is_player(arrival.sender) and not records.is_joining(arrival.sender)
    return "START" if is_playing and not rest else f"JOIN {rest.replace('_', ' ')}".strip()


def _ours(arrival: Arrival, message: Json | None, records: Records) -> Sent | None:
    """The letter that a message of ours was part of."""
    if not message or not message.get("from", {}).get("is_bot"):
        return None
    return records.by_provider_id(arrival.sender, str(message["message_id"]), message["date"])
