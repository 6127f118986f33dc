"""Playing with other people: meetings and tables."""
