"""Making an insomniac."""

import re
from collections.abc import Mapping

from engine import grammar
from engine.chance import Chance
from engine.diary import Question
from engine.events import Refusal
from engine.insomnia.character import Character
from engine.insomnia.sheet import RESPONSES, Sheet

LONGEST_ANSWER = 500

_SUGGESTIONS = {
    "awake": (
        "the call I let ring out",
        "the empty room upstairs",
        "what I promised at the hospital",
        "the last thing I said to my brother",
        "the letter I have not opened",
        "what I saw from the night bus",
        "the night I did not stop the car",
        "the money that was not mine",
        "the door I left unlocked",
        "the name I gave the police",
        "the summer at the reservoir",
        "what we buried behind the school",
    ),
    "exhaustion": (
        "running",
        "noticing things",
        "talking my way in",
        "fixing things",
        "keeping still",
        "lying",
        "picking locks",
        "finding the way",
        "reading faces",
        "climbing",
    ),
    "madness": (
        "any door opens where I need it to",
        "I hear what walls remember",
        "clocks wait for me",
        "my shadow runs errands",
        "I can step into photographs",
        "streetlights do as I ask",
        "I can phone any day in the past",
        "what I draw turns up",
        "I can borrow a sleeper's body",
        "the rain tells me things",
    ),
}


def _in_words(key: str) -> Question:
    def read(text: str) -> str:
        answer = " ".join(text.partition("\n\n")[0].split())
        if len(answer) > LONGEST_ANSWER:
            raise Refusal("insomnia.setup.long", most=LONGEST_ANSWER)
        return answer

    return Question(key, read, lambda chance: chance.shuffled(_SUGGESTIONS[key])[0])


_NUMBERS = {"no": 0, "none": 0, "zero": 0, "one": 1, "two": 2, "three": 3, "all": 3, "always": 3}
_INSTINCTS = dict.fromkeys(("fights", "fighting", "lash", "attack", "hit", "swing", "punch"), "fight") | dict.fromkeys(
    ("flights", "run", "runs", "running", "flee", "hide", "freeze", "leg", "bolt", "scarper"), "flight"
)
_SETTLED = re.compile(r"(?:\w+ ){3}\w+[.!] (?:so )?(fl?ight)\W*$")
"""`they dont pay me enough to fight. flight`"""
_DENIALS = {"not", "never", "don", "dont", "can", "cant"}


def _split(fight: int) -> str:
    return f"{fight} fight {RESPONSES - fight} flight"


def _read_responses(text: str) -> str:
    """`fight`, `I run`, `2 fight 1 flight`, `flight 1, fight 2`, `2/1`, `all flight` or `fight fight flight`."""
    line = grammar.plain(text).partition("\n")[0].lower()
    settled = _SETTLED.search(line)
    typed = re.findall(r"[a-z]+|(?<!\d)\d{1,9}(?![\d%])", settled[1] if settled else line)
    words = [_INSTINCTS.get(word, word) for word in typed]
    numbers = [
        int(word) if word.isdecimal() else _NUMBERS[word] for word in words if word.isdecimal() or word in _NUMBERS
    ]
    kinds = [word for word in words if word in ("fight", "flight")]
    if len(set(kinds)) == 1 and not numbers and len(kinds) < RESPONSES and not _DENIALS & set(words):
        return _split(2 if "fight" in kinds else 1)
    kinds = kinds or ["fight", "flight"]
    numbers = numbers or [1] * len(kinds)
    if len(kinds) == len(numbers) == 1 and numbers[0] <= RESPONSES and any(map(str.isdecimal, words)):
        return _split(numbers[0] if kinds == ["fight"] else RESPONSES - numbers[0])
    if len(numbers) != len(kinds) or sum(numbers) != RESPONSES:
        raise Refusal("insomnia.setup.responses")
    return _split(sum(number for number, kind in zip(numbers, kinds, strict=True) if kind == "fight"))


def _pick_responses(chance: Chance) -> str:
    return _split(chance.shuffled((1, 2))[0])


QUESTIONS = (*map(_in_words, _SUGGESTIONS), Question("responses", _read_responses, _pick_responses))


def create(answers: Mapping[str, str]) -> Character:
    return Character(answers["awake"], answers["exhaustion"], answers["madness"], Sheet(int(answers["responses"][0])))
