"""The stages of sending one message, as multiples of `DARKDIARIES_PROVIDER_TIMEOUT`.

No message is repeated while its sender lives, because every attempt ends before its claim does.
"""

CONNECT = 1
"""Connecting and signing in."""
UPLOAD = 3
"""Handing over the largest message."""
_MARGIN = 0.25
ATTEMPT = CONNECT + UPLOAD + _MARGIN
"""One call of `Sender.send`. It is cut off after this, and the message is in doubt."""
LATEST_START = 1.5
"""How long a claimed message may wait for a connection. After this it goes back unsent."""
CLAIM = LATEST_START + ATTEMPT + _MARGIN
"""After this its sender is taken for dead, and another may claim it."""
