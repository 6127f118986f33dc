"""What `darkdiaries init` asks in order to switch a channel on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

Answers = Mapping[str, str]
"""By each question's flag. A yes or no is "true" or "false"."""


def _nothing(answers: Answers) -> None:
    return None


@dataclass(frozen=True)
class InitQuestion:
    flag: str
    """The option of `init` that answers it, without its dashes. No two channels may share one."""
    prompt: str
    read: Callable[[str], str] = str.strip
    """The answer in its stored form. Raises `ValueError` with the remedy."""
    secret: bool = False
    yes_or_no: bool = False
    known: Callable[[Answers], str | None] = _nothing
    """An answer that follows from the earlier ones. Then the question is not asked, though its flag is heeded."""
    default: Callable[[Answers], str | None] = _nothing
    advice: Callable[[Answers], str | None] = _nothing
    """Shown before it is asked, such as where to find the answer."""


@dataclass(frozen=True)
class InitQuestions:
    needs: str
    """What the host must have, such as "a mailbox"."""
    questions: tuple[InitQuestion, ...]
    settings: Callable[[Answers], dict[str, str]]
    """The settings that the answers come to, by their fields in `Settings`."""
    needs_public_url: bool = False
    afterwards: Callable[[Answers], str | None] = _nothing
    """What is left to do at the provider's. Its answers include "public-url"."""
