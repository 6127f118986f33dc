"""A player's standing with us: consent, prompt times and links."""
