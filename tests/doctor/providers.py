"""What only the doctor asks of providers."""

import asyncio
import json
import threading
from contextlib import contextmanager

from werkzeug import Request, Response
from werkzeug.serving import make_server

from tests.servers.smtp import Smtp
from tests.servers.support import HOST
from tests.servers.twilio import ACCOUNT, NUMBER, SERVICE, TOKEN


class Relay(Smtp):
    """A mail provider that gives each mail to `deliver`."""

    def __init__(self, deliver, **options):
        super().__init__(**options)
        self.deliver = deliver

    async def handle_DATA(self, server, session, envelope):
        answer = await super().handle_DATA(server, session, envelope)
        await asyncio.to_thread(self.deliver, self.mails[-1])
        return answer


class Console:
    """The account, number and Messaging Service that Twilio's API describes."""

    def __init__(self, webhook):
        self.account = {"status": "active", "type": "Full"}
        self.number = {"phone_number": NUMBER, "capabilities": {"sms": True}, "sms_url": webhook, "sms_method": "POST"}
        self.service = {"inbound_request_url": webhook, "inbound_method": "POST"}
        self.methods = set()

    def _answer(self, request):
        self.methods.add(request.method)
        numbers = [self.number] if request.args.get("PhoneNumber", NUMBER) == NUMBER else []
        body = {
            f"/2010-04-01/Accounts/{ACCOUNT}.json": self.account,
            f"/2010-04-01/Accounts/{ACCOUNT}/IncomingPhoneNumbers.json": {"incoming_phone_numbers": numbers},
            f"/2010-04-01/Accounts/{ACCOUNT}/Messages.json": {"messages": []},
            f"/v1/Services/{SERVICE}": self.service,
            f"/v1/Services/{SERVICE}/PhoneNumbers": {"phone_numbers": numbers, "meta": {"key": "phone_numbers"}},
        }.get(request.path)
        status = 401 if request.authorization.password != TOKEN else 404 if body is None else 200
        return Response(json.dumps(body if status == 200 else {"code": 20000 + status}), status)

    @contextmanager
    def running(self):
        server = make_server(HOST, 0, Request.application(self._answer))
        self.url = f"http://{HOST}:{server.port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield self
        finally:
            server.shutdown()
            thread.join()
