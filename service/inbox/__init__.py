"""The way in: storing a message, and finding whose it is."""
