"""`darkdiaries init`: from nothing to a first invitation. Its questions and options are the channels' own."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from service.channels.setup import Answers, InitQuestion, InitQuestions
from service.cli import invitations, upkeep

if TYPE_CHECKING:
    from service.settings import Settings

_YES_OR_NO = {True: "true", False: "false"}


@cache
def _on_offer() -> dict[str, InitQuestions]:
    """By channel. Those that need no public address come first, since they are the quickest."""
    from service.channels import registry

    found = {channel.key: setup for channel in registry.with_providers() if (setup := channel.init_questions())}
    return dict(sorted(found.items(), key=lambda item: item[1].needs_public_url))


class _WithChannelsOptions(click.Command):
    """The channels are loaded only when this command is run."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*_options(), *super().get_params(ctx)]


@cache
def _options() -> list[click.Parameter]:
    options: list[click.Parameter] = []
    for key, setup in _on_offer().items():
        for question in setup.questions:
            flags = f"--{question.flag}/--no-{question.flag}" if question.yes_or_no else f"--{question.flag}"
            options.append(click.Option([flags], default=None, help=f"{key}: {question.prompt}"))
    return options


@click.command(cls=_WithChannelsOptions)
@click.option("--channel", "named", multiple=True, help="A channel to set up. Giving its options says so too.")
@click.option("--public-url", metavar="URL", help="The address at which your proxy or tunnel reaches this service.")
@click.option("--set", "others", metavar="NAME=VALUE", multiple=True, help="Any other setting to save.")
@click.option("--check/--no-check", default=True, help="Run `doctor` on the result.  [default: check]")
@upkeep.wait_option
def init(named: Sequence[str], others: Sequence[str], check: bool, wait: float, **flags: Any) -> None:
    """Set up a channel, check it, and print the first invitation.

    It asks whatever the options leave out. Run it again to add a channel or change one; other settings are kept.
    """
    from service import settings, settings_file

    given = {name.replace("_", "-"): _YES_OR_NO.get(value, value) for name, value in flags.items() if value is not None}
    file = settings_file.location_to_write()
    saved = settings_file.read(file) if file.exists() else {}
    changes = _from_environment() | dict(map(_assignment, others))
    setups = _choose(named, given)
    answers: dict[str, str] = {}
    for setup in setups:
        for question in setup.questions:
            answers[question.flag] = _answer(question, answers, given)
        changes |= {settings.variable(name): value for name, value in setup.settings(answers).items()}
    url = settings.variable("public_url")
    if "public-url" in given or any(setup.needs_public_url for setup in setups):
        known = (saved | changes | dict(os.environ)).get(url)
        changes[url] = answers["public-url"] = _answer(_public_url(known), answers, given)

    settings.load(saved | changes)
    settings_file.update(file, changes)
    click.echo(f"\nThe settings are in {file}, which only you can read.")
    for name in changes.keys() & os.environ.keys():
        if os.environ[name] != changes[name]:
            click.echo(f"{name} is also set in the environment, which comes first. Unset it there.", err=True)
    for told in filter(None, (setup.afterwards(answers) for setup in setups)):
        click.echo(told)
    _finish(settings.load(), check, wait)


def _finish(loaded: "Settings", check: bool, wait: float) -> None:
    click.echo()
    if check and not upkeep.examine(loaded, wait):
        click.echo(
            "Mend that, or run `darkdiaries init` again. Then run `darkdiaries doctor` and `darkdiaries invite`."
        )
        sys.exit(1)
    click.echo("Start `darkdiaries serve`. Here is an invitation:\n")
    invitations.print_one(loaded, label="from init")


def _from_environment() -> dict[str, str]:
    """Where the diaries are must be known to cron too."""
    from service.settings import variable

    names = map(variable, ("data_dir", "database_url"))
    return dict(_assignment(f"{name}={os.environ[name]}") for name in names if os.environ.get(name))


def _assignment(typed: str) -> tuple[str, str]:
    from service import settings_file

    name, equals, value = (part.strip() for part in typed.partition("="))
    if not equals or not re.fullmatch(r"[A-Z_]+", name):
        raise click.BadParameter("write it as NAME=VALUE, such as DARKDIARIES_PORT=8080.", param_hint="--set")
    return name, settings_file.anchored(name, value, Path.cwd())


def _choose(named: Sequence[str], given: Mapping[str, str]) -> list[InitQuestions]:
    setups = _on_offer()
    implied = [key for key, setup in setups.items() if any(question.flag in given for question in setup.questions)]
    question = InitQuestion(
        "channel",
        "Which channels? Name one or more",
        _channel_keys,
        default=lambda _: next(iter(setups)),
        advice=lambda _: "\n".join(f"  {key:<9} needs {setup.needs}" for key, setup in setups.items()),
    )
    typed = " ".join([*named, *implied])
    keys = _answer(question, {}, {"channel": typed} if typed else {}).split()
    return [setup for key, setup in setups.items() if key in keys]


def _channel_keys(typed: str) -> str:
    from service.channels.registry import CHANNELS

    by_word = {word: key for key in _on_offer() for word in (key, *CHANNELS[key].via_words)}
    words = [word for word in re.findall(r"[\w-]+", typed.lower()) if word != "and"]
    if not words or not by_word.keys() >= set(words):
        raise ValueError(f"name one or more of {', '.join(_on_offer())}")
    return " ".join(by_word[word] for word in words)


def _public_url(known: str | None) -> InitQuestion:
    from service import settings

    return InitQuestion(
        "public-url",
        "This service's public address",
        partial(settings.read_one, "public_url"),
        default=lambda _: known,
        advice=lambda _: "Give the address, such as https://diary.example.org, that your proxy or tunnel passes on.",
    )


def _answer(question: InitQuestion, answers: Answers, given: Mapping[str, str]) -> str:
    if question.flag in given:
        try:
            return question.read(given[question.flag])
        except ValueError as error:
            raise click.BadParameter(f"{error}.", param_hint=f"--{question.flag}") from None
    if known := question.known(answers):
        return known
    if advice := question.advice(answers):
        click.echo(advice)
    default = question.default(answers)
    try:
        return _ask(question, default)
    except click.Abort as stopped:
        if not isinstance(stopped.__context__, EOFError) or sys.stdin.isatty():
            raise
    # A script has run out of input.
    click.echo()
    if not default:
        raise click.UsageError(f"Give --{question.flag}. Nothing has been saved.")
    return question.read(default)


def _ask(question: InitQuestion, default: str | None) -> str:
    if question.yes_or_no:
        return _YES_OR_NO[click.confirm(question.prompt, default=default == "true")]
    while True:
        typed = click.prompt(question.prompt, default, hide_input=question.secret and sys.stdin.isatty())
        try:
            return question.read(typed)
        except ValueError as error:
            click.echo(f"That will not do: {error}.")
