"""Everything that a player reads: wording, sparks and layouts."""
