"""Where providers call us: each channel's own routes, under /hooks."""

from flask import Blueprint, Response

from service.channels import registry
from service.channels.base import Inbox
from service.errors import Unavailable
from service.settings import Settings


def blueprint(settings: Settings, inbox: Inbox) -> Blueprint:
    hooks = Blueprint("hooks", __name__, url_prefix="/hooks")
    hooks.register_error_handler(Unavailable, lambda _: Response(status=503, headers={"Retry-After": "5"}))
    for channel in registry.configured(settings):
        channel.add_routes(hooks, settings, inbox)
    return hooks
