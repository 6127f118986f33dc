"""The real service, killed again and again while people play and its providers, database and disk fail."""
