"""The baseline for turns: a Flask webhook that checks the signature and makes one durable insert.

`serve` itself runs it, in the place of the product's site, so it always has the same web server and threads.
"""

import sqlite3
import threading
from unittest.mock import patch

from flask import Flask, Response, abort, request
from twilio.request_validator import RequestValidator

from service import logs
from service.server import serve
from service.settings import load
from service.store.context import database_location


def create(settings):
    app, validator = Flask(__name__), RequestValidator(settings.twilio_auth_token)
    # One connection and a lock, which is quicker than threads that wait on SQLite's own.
    db, lock = (
        sqlite3.connect(database_location(settings), isolation_level=None, check_same_thread=False),
        threading.Lock(),
    )
    db.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE texts (sid TEXT, sender TEXT, body TEXT)"
    )

    @app.post("/hooks/twilio")
    def text():
        fields = request.form.to_dict()
        if not validator.validate(settings.public_url + request.path, fields, request.headers["X-Twilio-Signature"]):
            abort(403)
        with lock:
            db.execute("INSERT INTO texts VALUES (?, ?, ?)", (fields["MessageSid"], fields["From"], fields["Body"]))
        return Response("<Response/>", mimetype="text/xml")

    return app


def main():
    settings = load()
    logs.start()
    with patch.object(serve.app, "create", lambda *_: create(settings)), patch.object(serve, "Background"):
        serve.serve(settings)


if __name__ == "__main__":
    main()
