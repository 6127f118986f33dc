"""Twilio's Messages API and its webhooks."""

import asyncio
import base64
import hmac
import secrets
import time
from collections import defaultdict, deque
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import formatdate
from urllib.parse import parse_qsl, urldefrag

import requests
from aiohttp import web

from tests.servers.support import HOST, background_loop

ACCOUNT, TOKEN = "AC" + "0" * 32, "the-auth-token"
NUMBER, SERVICE = "+12025550100", "MG" + "0" * 32
MESSAGES = f"/2010-04-01/Accounts/{ACCOUNT}/Messages"
_AUTHORIZATION = "Basic " + base64.b64encode(f"{ACCOUNT}:{TOKEN}".encode()).decode()


def sign(url, fields, token=TOKEN, digest="sha1"):
    signed = url + "".join(name + fields[name] for name in sorted(fields))
    return base64.b64encode(hmac.digest(token.encode(), signed.encode(), digest)).decode()


@dataclass(frozen=True)
class Fault:
    """An HTTP error with Twilio's code, or a call that hangs or is dropped; with `accept`, after acting on it."""

    status: int = 500
    code: int | None = None
    accept: bool = False
    hang: bool = False
    drop: bool = False
    problem_json: bool = False


@dataclass
class Text:
    from_: str
    to: str
    body: str
    direction: str
    status: str
    at: float = field(default_factory=time.time)
    media: tuple = ()
    """Of (media type, bytes)."""
    service: str | None = None
    callback: str | None = None
    error_code: int | None = None
    sid: str = field(default_factory=lambda: "SM" + secrets.token_hex(16))

    def json(self):
        date = formatdate(self.at).replace("-0000", "+0000")
        return {
            "sid": self.sid,
            "account_sid": ACCOUNT,
            "from": self.from_,
            "to": self.to,
            "body": self.body,
            "direction": self.direction,
            "status": self.status,
            "error_code": self.error_code,
            "num_media": str(len(self.media)),
            "messaging_service_sid": self.service,
            "date_created": date,
            "date_updated": date,
            "date_sent": None if self.status in {"queued", "accepted"} else date,
        }


class Twilio:
    """Set `public_url` before `deliver` or `report`, and `behind_proxy` if the service really listens elsewhere."""

    def __init__(self, delay=0.0, page_size=1000):
        self.delay, self.page_size = delay, page_size
        self.public_url = self.behind_proxy = None
        self.sent, self.received = [], []
        self.calls = defaultdict(int)
        self.store_credentials = []
        """The Authorization header of each download from the file store, which is another host."""
        self.dribbling = False
        """The file store sends a byte now and then, without end."""
        self.chaos = lambda call: None
        """Asked for a `Fault` on each call that has none scripted."""
        self._faults = defaultdict(deque)
        self._by_sid = {}

    def __enter__(self):
        self._stack = ExitStack()
        run = self._stack.enter_context(background_loop())
        runner = run(self._start())
        self._stack.callback(lambda: run(runner.cleanup()))
        self.url, self._store = (f"http://{HOST}:{port}" for _, port in runner.addresses)
        self.env = {
            "TWILIO_ACCOUNT_SID": ACCOUNT,
            "TWILIO_AUTH_TOKEN": TOKEN,
            "DARKDIARIES_SMS_FROM": NUMBER,
            "DARKDIARIES_TWILIO_URL": self.url,
        }
        return self

    def __exit__(self, *_):
        self._stack.close()

    def fail(self, *faults, on="create"):
        """Script the next calls of one kind: create, list, media_list or media. None lets one through."""
        self._faults[on].extend(faults)

    def receive(self, from_, body, to=NUMBER, **more):
        """A text reaches Twilio. No webhook is called until `deliver`."""
        text = Text(from_, to, body, **{"direction": "inbound", "status": "received", "service": SERVICE} | more)
        self._by_sid[text.sid] = text
        self.received.append(text)
        return text

    def fields(self, text):
        fields = {"MessageSid": text.sid, "AccountSid": ACCOUNT, "From": text.from_, "To": text.to, "Body": text.body}
        fields["NumMedia"] = str(len(text.media))
        for number, (media_type, _) in enumerate(text.media):
            fields[f"MediaUrl{number}"] = f"{self.url}{MESSAGES}/{text.sid}/Media/ME{number}"
            fields[f"MediaContentType{number}"] = media_type
        return fields

    def deliver(self, text, **more_fields):
        """Call the service's webhook, and give its response."""
        return self._post(f"{self.public_url}/hooks/twilio", self.fields(text) | more_fields)

    def report(self, text, status, code=None):
        """Move a sent text on, call its status callback, and give the response."""
        text.status, text.error_code = status, code
        fields = {"MessageSid": text.sid, "AccountSid": ACCOUNT, "To": text.to, "MessageStatus": status}
        return self._post(urldefrag(text.callback).url, fields | ({"ErrorCode": str(code)} if code else {}))

    def _post(self, url, fields):
        target = (self.behind_proxy or self.public_url) + url.removeprefix(self.public_url)
        return requests.post(target, fields, headers={"X-Twilio-Signature": sign(url, fields)}, timeout=15)

    async def _start(self):
        app = web.Application()
        app.router.add_post(MESSAGES + ".json", self._route("create", self._create))
        app.router.add_get(MESSAGES + ".json", self._route("list", self._list))
        app.router.add_get(MESSAGES + "/{sid}/Media.json", self._route("media_list", self._media_list))
        app.router.add_get(MESSAGES + "/{sid}/Media/ME{number}", self._route("media", self._media))
        app.router.add_get("/store/{sid}/{number}", self._download)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        for _ in ("api", "store"):
            await web.TCPSite(runner, HOST, 0, backlog=1024).start()
        return runner

    def _route(self, call, act):
        async def handle(request):
            self.calls[call] += 1
            if request.headers.get("Authorization") != _AUTHORIZATION:
                return _error(Fault(401, 20003))
            form = dict(parse_qsl(await request.text()))
            fault = self._faults[call].popleft() if self._faults[call] else self.chaos(call)
            answer = act(request, form) if not fault or fault.accept else None
            if self.delay:
                await asyncio.sleep(self.delay)
            if not fault:
                return answer
            if fault.hang:
                await asyncio.Event().wait()
            if fault.drop:
                request.transport.abort()
            return _error(fault)

        return handle

    def _create(self, request, form):
        service = form.get("MessagingServiceSid")
        if form.get("From") != NUMBER and service != SERVICE:
            return _error(Fault(400, 21701 if service else 21606))
        if not 0 < len(form.get("Body", "")) <= 1600:
            return _error(Fault(400, 21617 if form.get("Body") else 21602))
        status = "accepted" if service else "queued"
        text = Text(NUMBER, form["To"], form["Body"], "outbound-api", status, service=service)
        text.callback = form.get("StatusCallback")
        self.sent.append(text)
        return web.json_response(text.json(), status=201)

    def _list(self, request, form):
        query = request.query
        texts = [
            text
            for text in self.received + self.sent
            if query.get("To", text.to) == text.to and query.get("From", text.from_) == text.from_
        ]
        if after := query.get("DateSent>"):
            day = datetime.fromisoformat(after[:10] + "T00:00:00Z").timestamp()
            texts = [text for text in texts if text.at >= day and text.status not in {"queued", "accepted"}]
        texts.sort(key=lambda text: -text.at)
        page, size = int(query.get("Page", 0)), min(int(query.get("PageSize", 50)), self.page_size)
        more = len(texts) > (page + 1) * size
        return web.json_response(
            {
                "messages": [text.json() for text in texts[page * size :][:size]],
                "next_page_uri": str(request.rel_url.update_query(Page=page + 1)) if more else None,
            }
        )

    def _media_list(self, request, form):
        text = self._by_sid[request.match_info["sid"]]
        files = [
            {"sid": f"ME{number}", "content_type": media_type, "uri": f"{MESSAGES}/{text.sid}/Media/ME{number}.json"}
            for number, (media_type, _) in enumerate(text.media)
        ]
        return web.json_response({"media_list": files, "next_page_uri": None})

    def _media(self, request, form):
        location = "{}/store/{sid}/{number}".format(self._store, **request.match_info)
        return web.Response(status=307, headers={"Location": location})

    async def _download(self, request):
        self.store_credentials.append(request.headers.get("Authorization"))
        media_type, data = self._by_sid[request.match_info["sid"]].media[int(request.match_info["number"])]
        if self.dribbling:
            response = web.StreamResponse()
            await response.prepare(request)
            while True:
                await response.write(b".")
                await asyncio.sleep(0.05)
        return web.Response(body=data, content_type=media_type)


def _error(fault):
    words = "The number +12025550199 was not to our liking"
    body = {"type": "about:blank", "title": words} if fault.problem_json else {"message": words}
    return web.json_response(
        body | {"code": fault.code or 20000 + fault.status, "status": fault.status}, status=fault.status
    )
