"""A diary as a document. Every format is written from the one model in `model`."""
