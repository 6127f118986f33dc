"""How often `sorting.sort` is wrong on what it was not fitted to. Run it to print the counts for the README."""

from collections import Counter

from service.conversation import phrases, yes_or_no
from service.conversation.remarks import sorting
from service.conversation.remarks.classifier import CHAT, NO, YES
from service.conversation.remarks.scene import Mood, Scene
from service.conversation.wrapping import without_address
from tests.remarks import examples
from tests.remarks.examples import STORY, Message


def outcomes(message):
    found = sorting.sort(Scene("dark-diaries", mood=message.mood), without_address(message.text))
    story = Counter(phrases.words(" ".join(words for kind, words in message.parts if kind == STORY)).split())
    filed = Counter(phrases.words(found.story).split())
    asked = {kind for kind, _ in message.parts} - {STORY, CHAT}
    answered = {one.kind for one in found.enquiries} - {CHAT}
    each = {
        "messages": True,
        "with story": story,
        "story left off": story - filed,
        "needless answer": answered and not asked,
        "with a question or request": asked,
        "unanswered": asked and not answered,
        "taken for another kind": asked and answered and not asked & answered,
        "remark filed": filed - story,
    }
    return [name for name, holds in each.items() if holds]


def counts(messages):
    return Counter(outcome for message in messages for outcome in outcomes(message))


def sentences():
    return [Message(Mood.WRITING, [pair]) for pair in examples.held_out()]


def entries():
    return [Message(Mood.WRITING, [(STORY, text)]) for text in examples.entries()]


def messages():
    return examples.messages_in(examples.HERE / "held_out_messages.tsv")


def answers():
    """For replies to a yes-or-no question: what was meant, and what it was taken for."""
    replies = examples.messages_in(examples.HERE / "held_out_offers.tsv")
    meant = [next((kind for kind, _ in reply.parts if kind in (YES, NO)), "") for reply in replies]
    return Counter(zip(meant, (yes_or_no.read(reply.text).kind for reply in replies), strict=True))


if __name__ == "__main__":
    for sample in (sentences, entries, messages):
        print(sample.__name__, dict(counts(sample())))
    print("answers", dict(answers()))
