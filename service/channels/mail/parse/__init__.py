"""Finding a person's own words in a mail."""
