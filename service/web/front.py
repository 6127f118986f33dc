"""The pages that anyone may read: what the game is, how to join, and the terms."""

from urllib.parse import quote

import segno
from flask import Blueprint, render_template
from markupsafe import Markup

from service.conversation.commands import joining
from service.players import links
from service.schedule import cleanup
from service.web.session import context


def blueprint(path: str) -> Blueprint:
    front = Blueprint("front", __name__)

    @front.get(path)
    def index() -> str:
        settings = context().settings
        # Where it takes an invitation, the space leaves the cursor ready for its code.
        join = quote("JOIN" if joining.is_open(settings) else "JOIN ")
        number = settings.number_to_text
        # "?&" is the one spelling that both iOS and Android read.
        sms = number and f"sms:{number}?&body={join}"
        qr = sms and Markup(segno.make_qr(sms).svg_inline(omitsize=True))
        mailto = settings.mail_from and f"mailto:{quote(settings.mail_from.address, safe='@')}?subject={join}"
        return render_template("front.html", number=number, sms=sms, qr=qr, mailto=mailto)

    @front.get("/terms")
    def terms() -> str:
        return render_template("terms.html")

    @front.get("/privacy")
    def privacy() -> str:
        return render_template("privacy.html", links=links, kept_days=cleanup.KEPT_DAYS)

    return front
