"""Fit the networks to the examples, and write their weights. It needs `pip install '.[fit]'`.

With `--further` it goes on from the present weights, which is quicker and changes fewer judgements.
"""

import json
import random
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoTokenizer

from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, framing, network, spelling
from service.conversation.remarks.scene import Mood
from service.conversation.remarks.spelling import Speller
from tests.remarks import examples, mixing
from tests.remarks.examples import STORY
from tests.remarks.models import BASE, Reader, Skimmer

PASSES = 3
FURTHER_SHARE = 0.5
"""Of the examples, in the one pass that goes further."""
FURTHER_RATE = 0.3
PIECES_A_STEP = 700
COMMONEST_PIECES = 7000
"""The base vocabulary is in order of frequency. Past these, only pieces that the examples use are kept."""
PACKAGE = Path(network.__file__).parent


def vocabulary(texts):
    """The base's numbers for the pieces that are kept, and the pieces."""
    numbers = AutoTokenizer.from_pretrained(BASE).get_vocab()
    pieces = sorted(numbers, key=numbers.get)
    speller = Speller(pieces)
    used = Counter(piece for text in texts for word in speller.words(text) for piece in word.pieces)
    kept = [
        number
        for number, piece in enumerate(pieces)
        if piece.isascii()
        and not piece.startswith("[unused")
        and (number < COMMONEST_PIECES or used[number] or len(piece.removeprefix("##")) == 1)
    ]
    assert pieces[kept[0]] == spelling.BLANK
    return kept, [pieces[number] for number in kept]


def present():
    """The weights as they stand, and what `vocabulary` gave for them."""
    with np.load(PACKAGE / "weights.npz") as stored:
        weights = {name: torch.from_numpy(array) for name, array in stored.items()}
    pieces = json.loads(weights.pop("about").numpy().tobytes())["pieces"]
    return weights, AutoTokenizer.from_pretrained(BASE).convert_tokens_to_ids(pieces), pieces


def encoded(message, speller, kinds, chance):
    """For each sentence, a row for each piece: its number, its kind (0 for story), and how much it counts."""
    labels = iter([kind for kind, words in message.parts for _ in words])
    sentences = recognise.sentences(message.text)
    labelled = [list(islice(labels, len(sentence))) for sentence in sentences]
    asked = [[kind for kind in each if kind not in (STORY, classifier.CHAT)] for each in labelled]
    asking = {at: each[len(each) // 2] for at, each in enumerate(asked) if len(each) > 2 and chance.random() < 0.6}
    for at, (sentence, each) in enumerate(zip(sentences, labelled, strict=True)):
        frame = message.mood.value, framing.place(sentences, at), framing.beside(sentences, at, asking)
        rows = [(speller.first_piece(word), 0, 0) for word in frame]
        for word in speller.words(sentence):
            label = 0 if each[word.start] == STORY else 1 + kinds.index(each[word.start])
            rows += [(piece, label * word.is_spoken, word.is_spoken and not n) for n, piece in enumerate(word.pieces)]
        rows = torch.tensor(rows[: network.LONGEST], dtype=torch.float)
        if count := rows[:, 2].sum():
            # A short sentence matters nearly as much as a long one.
            rows[:, 2] /= count**0.6
            yield rows


def batches(rows, chance):
    made = [[]]
    for row in sorted(rows, key=lambda row: len(row) + 3 * chance.random()):
        if len(row) * len(made[-1]) > PIECES_A_STEP:
            made.append([])
        made[-1].append(row)
    chance.shuffle(made)
    return [nn.utils.rnn.pad_sequence(batch, batch_first=True) for batch in made]


def fit(model, steps, start):
    if start:
        model.load(start)
    optimizer = torch.optim.AdamW(model.rates(), fused=True)
    rates = [group["lr"] * (FURTHER_RATE if start else 1) for group in optimizer.param_groups]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rates, len(steps), pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    model.train()
    for number, batch in enumerate(steps):
        model.loss(batch[..., 0].long(), batch[..., 1].long(), batch[..., 2]).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if not number % 500:
            print(f"{type(model).__name__}: step {number} of {len(steps)}", flush=True)
    return {name: array.detach().numpy() for name, array in model.weights().items()}


def common_words(texts):
    """A word is a name if those who use capitals give it one inside a sentence."""
    cased = [text.split() for text in texts if text[0].isupper()]
    lower = Counter(phrases.words(word) for words in cased for word in words if word.islower())
    upper = Counter(phrases.words(word) for words in cased for word in words[1:] if word.istitle())
    anywhere = Counter(phrases.words(word) for text in texts for word in text.split())
    return sorted(
        word for word, count in anywhere.items() if lower[word] > upper[word] or (count > 20 and not upper[word])
    )


def main():
    torch.manual_seed(0)
    chance = random.Random(0)
    sentences = examples.sentences()
    messages = examples.messages()
    about = {"fitted_to": examples.fingerprint()}
    kinds = sorted({kind for kind, _ in sentences} - {STORY})
    texts = [text for _, text in sentences]
    every_text = [*texts, *(one.text for one in messages), *(mood.value for mood in Mood), *framing.PLACES, *kinds]
    start, kept, pieces = present() if "--further" in sys.argv else (None, *vocabulary(every_text))
    speller = Speller(pieces)
    steps = []
    for _ in range(1 if start else PASSES):
        drawn = [*mixing.mixed(sentences, chance), *messages]
        drawn = [one for one in drawn if not start or chance.random() < FURTHER_SHARE] + mixing.stressed(drawn)
        each = [mixing.sloppy(one, chance) for one in drawn]
        steps += batches([rows for one in each for rows in encoded(one, speller, kinds, chance)], chance)
    reader = Reader(kept, kinds)
    weights = fit(reader, steps, start) | fit(Skimmer(reader.meanings), steps * 2, start)
    about |= {"kinds": kinds, "pieces": pieces, "layers": len(reader.bert.encoder.layer)}
    np.savez_compressed(PACKAGE / "weights.npz", about=np.frombuffer(json.dumps(about).encode(), np.uint8), **weights)
    (PACKAGE.parent / "common_words.txt").write_text("\n".join(common_words(texts)).strip() + "\n")


if __name__ == "__main__":
    main()
