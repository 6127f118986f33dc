"""The pages that anyone may read: what the game is, how to join, and the terms."""

import re
from dataclasses import dataclass

import segno
from flask import Blueprint, render_template, request
from markupsafe import Markup

from service.channels import registry
from service.channels.channel import Channel
from service.conversation.commands import joining
from service.players import links
from service.schedule import cleanup
from service.settings import Settings
from service.store import codes
from service.web.session import context


@dataclass(frozen=True, slots=True)
class _Way:
    """How to join by one channel."""

    channel: Channel
    address: str | None
    link: str | None
    qr: Markup | None


def _way(channel: Channel, settings: Settings, join: str) -> _Way:
    link = channel.join_link(settings, join)
    # A channel that proves its own senders is an app on a phone, which this page may not be open on.
    qr = Markup(segno.make_qr(link).svg_inline(omitsize=True)) if link and not channel.needs_proof else None
    return _Way(channel, channel.own_address(settings), link, qr)


def _invitation() -> str:
    """The code in an invitation's link. It is not looked up, so this page cannot be used to guess at codes."""
    typed = request.args.get("invite", "").strip(".,)").upper()
    return typed if re.fullmatch(codes.SHAPE, typed) else ""


def blueprint(path: str) -> Blueprint:
    front = Blueprint("front", __name__)

    @front.get(path)
    def index() -> str:
        settings = context().settings
        invitation = _invitation()
        # Where it takes an invitation, the space leaves the cursor ready for its code.
        join = f"JOIN {invitation}" if invitation or not joining.is_open(settings) else "JOIN"
        ways = [_way(channel, settings, join) for channel in registry.configured(settings)]
        return render_template("front.html", ways=ways, invitation=invitation)

    @front.get("/terms")
    def terms() -> str:
        return render_template("terms.html")

    @front.get("/privacy")
    def privacy() -> str:
        return render_template("privacy.html", links=links, kept_days=cleanup.KEPT_DAYS)

    return front
