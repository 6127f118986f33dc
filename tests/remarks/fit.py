"""Fit the classifier to the examples, and write its weights. It needs `pip install '.[fit]'`."""

import json
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from service.conversation import phrases
from service.conversation.remarks import classifier
from tests.remarks import examples

SMALLEST_TO_US = 0.2
SMALLEST_OF_A_KIND = 0.8
"""Smaller weights are left out. They would be most of the file, and change little."""


def fit(rows, labels, strength):
    """Gives the labels, and for each feature its weight towards each."""
    seen = Counter(name for row in rows for name in row)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([{name: row[name] for name in row if seen[name] > 2} for row in rows])
    model = LogisticRegression(C=strength, fit_intercept=False, max_iter=2000).fit(matrix, labels)
    return model.classes_.tolist(), dict(zip(vectorizer.feature_names_, model.coef_.T.tolist(), strict=True))


def main():
    sentences = examples.read()
    featured = examples.with_features(sentences)
    _, to_us = fit([row for _, row in featured], [kind != examples.STORY for kind, _ in featured], 12)
    remarks = [(kind, row) for kind, row in featured if kind != examples.STORY]
    labels, by_kind = fit([row for _, row in remarks], [kind for kind, _ in remarks], 50)
    kinds = {
        name: {label: round(one, 1) for label, one in zip(labels, each, strict=True) if is_kept(name, one)}
        for name, each in by_kind.items()
    }
    tables = {
        "uses": dict(sorted(examples.uses(sentences).items())),
        "common": common_words(sentences),
        "to_us": {name: round(one, 2) for name, (one,) in to_us.items() if abs(one) >= SMALLEST_TO_US},
        "kinds": {name: each for name, each in kinds.items() if each},
    }
    text = json.dumps({"fitted_to": examples.fingerprint(featured), **tables}, separators=(",", ":"))
    Path(classifier.__file__).with_name("weights.json").write_text(text + "\n")


def common_words(sentences):
    """A word is a name if those who use capitals give it one inside a sentence."""
    cased = [text.split() for _, text in sentences if text[0].isupper()]
    lower = Counter(phrases.words(word) for words in cased for word in words if word.islower())
    upper = Counter(phrases.words(word) for words in cased for word in words[1:] if word.istitle())
    anywhere = Counter(phrases.words(word) for _, text in sentences for word in text.split())
    return sorted(
        word for word, count in anywhere.items() if lower[word] > upper[word] or (count > 20 and not upper[word])
    )


def is_kept(name, weight):
    return name.startswith("<") or abs(weight) >= SMALLEST_OF_A_KIND


if __name__ == "__main__":
    main()
