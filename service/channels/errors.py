"""How a provider's failure is told to the operator."""

from service.channels.base import Fate, Outcome
from service.errors import PlainError


class ProviderError(PlainError):
    """Its text names the setting to look at."""

    def __init__(self, reason: str, fate: Fate = Fate.LATER, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.outcome = Outcome(fate, reason, retry_after=retry_after)
