"""Telegram's Bot API for one bot, and the people who chat with it.

Its shapes, limits and errors follow the Bot API's schema and the source of Telegram's server, tdlib/telegram-bot-api.
"""

import asyncio
import json
import threading
import time
from collections import Counter, defaultdict, deque
from contextlib import ExitStack
from dataclasses import dataclass, field
from io import BytesIO
from itertools import count

from aiohttp import web
from werkzeug.formparser import FormDataParser
from werkzeug.http import parse_options_header

from tests.servers.support import HOST, background_loop

TOKEN, USERNAME = "7000000001:sesame-the-bots-token", "night_diary_bot"
BOT = {"id": 7000000001, "is_bot": True, "first_name": "Diary", "username": USERNAME}
DAY = 86400
_TAPS_KEPT = 150
_SENDS = ("sendmessage", "sendphoto", "senddocument")


@dataclass(frozen=True)
class Fault:
    """An error, or a call that hangs or is dropped; with `accept`, after acting on it."""

    status: int = 500
    description: str = "Internal Server Error"
    retry_after: int = 0
    accept: bool = False
    hang: bool = False
    drop: bool = False


def flood(seconds):
    return Fault(429, f"Too Many Requests: retry after {seconds}", seconds)


class Refused(Exception):
    def __init__(self, status, description):
        self.fault = Fault(status, description)


@dataclass
class Sent:
    """A message from the bot."""

    to: int
    json: dict
    fields: dict
    file: tuple | None = None
    """Its name and bytes."""
    buttons: dict = field(default_factory=dict)
    """Each label's data, as they were sent."""

    @property
    def text(self):
        return self.json.get("text") or self.json.get("caption", "")


async def _form(request):
    """aiohttp's own reader of uploads now and then raises a deprecation warning, which fails a test."""
    body = await request.read()
    parser = FormDataParser(lambda **_: BytesIO(), silent=False)
    media_type, options = parse_options_header(request.headers.get("Content-Type"))
    _, fields, files = parser.parse(BytesIO(body), media_type, len(body), options)
    return fields.to_dict() | files.to_dict()


def _units(text):
    return len(text.encode("utf-16-le")) // 2


def _chat(chat_id):
    if chat_id < 0:
        return {"id": chat_id, "type": "group", "title": "Book club"}
    return {"id": chat_id, "type": "private", "first_name": "Sam"}


def _user(chat_id):
    return {"id": abs(chat_id), "is_bot": False, "first_name": "Sam"}


class Telegram:
    def __init__(self, clock=time.time):
        self.clock, self.webhook = clock, ""
        self.sent, self.commands, self.answered = [], [], []
        self.calls, self.faults = Counter(), defaultdict(deque)
        """By method, in lower case. A `None` among the faults lets one call through."""
        self.chaos = lambda method: None
        self.conflicts = 0
        self.pending = []
        """The updates that have not been confirmed, each with the time at which it is forgotten."""
        self._update_ids, self._message_ids = count(500), defaultdict(lambda: count(1))
        self._files, self._blocked, self._allowed, self._poll = {}, set(), None, None
        self._lock = threading.Lock()

    def __enter__(self):
        self._stack = ExitStack()
        self._run = self._stack.enter_context(background_loop())
        app = web.Application(client_max_size=50_000_000)
        app.router.add_route("*", "/bot{token}/{method}", self._call)
        app.router.add_get("/file/bot{token}/photos/{file}", self._download)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        self._run(self._runner.setup())
        self._run(web.TCPSite(self._runner, HOST, 0).start())
        self.url = f"http://{HOST}:{self._runner.addresses[0][1]}"
        self.env = {"DARKDIARIES_TELEGRAM_TOKEN": TOKEN, "DARKDIARIES_TELEGRAM_URL": self.url, "no_proxy": HOST}
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._stack.close()

    # What people do.

    def push(self, kind, body, kept=DAY):
        with self._lock:
            if self._allowed is None or kind in self._allowed:
                self.pending.append(({"update_id": next(self._update_ids), kind: body}, self.clock() + kept))
        return body

    def message(self, chat_id, sender=None, **content):
        """One that is not yet sent."""
        number, sender = next(self._message_ids[chat_id]), sender or _user(chat_id)
        return {"message_id": number, "from": sender, "chat": _chat(chat_id), "date": int(self.clock()), **content}

    def write(self, chat_id, **content):
        return self.push("message", self.message(chat_id, **content))

    def edit(self, message, **content):
        return self.push("edited_message", message | content | {"edit_date": int(self.clock())})

    def tap(self, sent, data):
        query = {"id": str(time.monotonic_ns()), "from": _user(sent.to), "message": dict(sent.json)}
        return self.push("callback_query", query | {"chat_instance": "1", "data": data}, _TAPS_KEPT)

    def set_status(self, chat_id, status):
        """The bot is "kicked" when it is blocked, and a "member" when it is unblocked or added to a group."""
        (self._blocked.add if status == "kicked" else self._blocked.discard)(chat_id)
        self._message_ids.setdefault(chat_id, count(1))
        kicked, member = {"user": BOT, "status": "kicked", "until_date": 0}, {"user": BOT, "status": "member"}
        old, new = (member, kicked) if status == "kicked" else (kicked, member)
        change = {"chat": _chat(chat_id), "from": _user(chat_id), "date": int(self.clock())}
        self.push("my_chat_member", change | {"old_chat_member": old, "new_chat_member": new})

    def upload(self, data, **more):
        file_id = f"file{len(self._files)}"
        self._files[file_id] = data
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(data), **more}

    # The API.

    async def _call(self, request):
        method = request.match_info["method"].lower()
        fields = await _form(request)
        self.calls[method] += 1
        fault = self.faults[method].popleft() if self.faults[method] else self.chaos(method)
        try:
            if request.match_info["token"] != TOKEN:
                raise Refused(401, "Unauthorized")
            if not (act := self._send if method in _SENDS else getattr(self, f"_{method}", None)):
                raise Refused(404, "Not Found: method not found")
            if not fault or fault.accept:
                result = await act(fields)
        except Refused as refused:
            fault = refused.fault
        if not fault:
            return web.json_response({"ok": True, "result": result})
        if fault.hang:
            await asyncio.Event().wait()
        if fault.drop and request.transport:
            request.transport.abort()
        more = {"parameters": {"retry_after": fault.retry_after}} if fault.retry_after else {}
        said = {"ok": False, "error_code": fault.status, "description": fault.description, **more}
        return web.json_response(said, status=fault.status)

    async def _getme(self, fields):
        return BOT

    async def _getwebhookinfo(self, fields):
        return {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": len(self.pending)}

    async def _getupdates(self, fields):
        if self.webhook:
            raise Refused(409, "Conflict: can't use getUpdates method while webhook is active")
        self._allowed = json.loads(fields.get("allowed_updates", "null")) or self._allowed
        deadline, poll = time.monotonic() + min(int(fields.get("timeout", 0)), 50), None
        while True:
            with self._lock:
                offset, now = int(fields.get("offset", 0)), self.clock()
                self.pending = [(one, end) for one, end in self.pending if one["update_id"] >= offset and end > now]
                found = [update for update, _ in self.pending[: int(fields.get("limit", 100))]]
            if found or time.monotonic() >= deadline:
                return found
            # A poll that waits ends any other that is waiting.
            if not poll:
                poll = self._poll = object()
            await asyncio.sleep(0.02)
            if self._poll is not poll:
                self.conflicts += 1
                raise Refused(409, "Conflict: terminated by other getUpdates request")

    async def _send(self, fields):
        chat_id, upload = int(fields["chat_id"]), fields.get("photo") or fields.get("document")
        if chat_id not in self._message_ids:
            raise Refused(400, "Bad Request: chat not found")
        if chat_id in self._blocked:
            raise Refused(403, "Forbidden: bot was blocked by the user")
        name, styles, most = ("caption", "caption_entities", 1024) if upload else ("text", "entities", 4096)
        text = fields.get(name, "")
        if not upload and not text.strip():
            raise Refused(400, "Bad Request: message text is empty")
        if len(text) > most:
            raise Refused(400, f"Bad Request: message {'caption ' if upload else ''}is too long")
        entities = json.loads(fields.get(styles, "[]"))
        if any(one["offset"] + one["length"] > _units(text) for one in entities):
            raise Refused(400, "Bad Request: entity ends after the end of the text")
        markup = json.loads(fields.get("reply_markup", "{}"))
        buttons = {one["text"]: one["callback_data"] for row in markup.get("inline_keyboard", ()) for one in row}
        if not all(0 < len(data.encode()) <= 64 for data in buttons.values()):
            raise Refused(400, "Bad Request: BUTTON_DATA_INVALID")
        content = {name: text, styles: entities, "reply_markup": markup}
        file = (upload.filename, upload.read()) if upload else None
        if "photo" in fields:
            content["photo"] = [self.upload(file[1], width=720, height=320)]
        elif upload:
            content["document"] = self.upload(file[1], file_name=file[0])
        message = self.message(chat_id, BOT, **{key: value for key, value in content.items() if value})
        self.sent.append(Sent(chat_id, message, fields, file, buttons))
        return message

    async def _answercallbackquery(self, fields):
        self.answered.append(fields["callback_query_id"])
        return True

    async def _editmessagereplymarkup(self, fields):
        wanted = int(fields["chat_id"]), int(fields["message_id"])
        message = next(sent.json for sent in self.sent if (sent.to, sent.json["message_id"]) == wanted)
        if not message.pop("reply_markup", None):
            raise Refused(400, "Bad Request: message is not modified")
        return message

    async def _setmycommands(self, fields):
        commands = json.loads(fields["commands"])
        if not all(one["command"].islower() and 0 < len(one["description"]) <= 256 for one in commands):
            raise Refused(400, "Bad Request: BOT_COMMAND_INVALID")
        self.commands = commands
        return True

    async def _getfile(self, fields):
        if (file_id := fields["file_id"]) not in self._files:
            raise Refused(400, "Bad Request: invalid file_id")
        if len(self._files[file_id]) > 20 * 2**20:
            raise Refused(400, "Bad Request: file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"photos/{file_id}"}

    async def _download(self, request):
        if request.match_info["token"] != TOKEN:
            raise web.HTTPNotFound
        return web.Response(body=self._files[request.match_info["file"]])
