"""The stated limits. Each is above real use, and docs/promises.md lists them."""

MAIL_BYTES = 25_000_000
POSTED_BYTES = 4 * MAIL_BYTES
"""Providers escape a mail, and send its parts again beside it."""
PAGE_CHARACTERS = 100_000
MESSAGES_A_DAY = 300
"""From one player, or one stranger's address."""
GUESSES_A_DAY = 10
"""Wrong codes from one address."""
PHOTOS_A_PAGE = 20
