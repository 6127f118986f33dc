"""How a provider's failure is told to the operator."""

from service.channels.base import Fate, Outcome


class ProviderError(Exception):
    """Its text is plain words that name the setting to look at, and holds no address, secret or story."""

    def __init__(self, reason: str, fate: Fate = Fate.LATER) -> None:
        super().__init__(reason)
        self.outcome = Outcome(fate, reason)
