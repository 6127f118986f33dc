"""The web application."""

from importlib.resources import files

from flask import Flask

from service.core import Core
from service.intake import Intake
from service.practice import Practice
from service.web import hooks, practice


def create(core: Core, intake: Intake, room: Practice | None = None) -> Flask:
    templates = files("templates")
    app = Flask(__name__, template_folder=str(templates / "web"), static_folder=str(templates / "static"))
    app.secret_key = core.secret
    app.config["MAX_CONTENT_LENGTH"] = 2_000_000
    app.register_blueprint(practice.blueprint(room) if room else hooks.blueprint(core.settings, intake))
    return app
