"""Scores over time, as SVG paths on a grid that is one unit wide for each page and one high for each point."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from engine.diary import Scores


@dataclass(frozen=True, slots=True)
class Chart:
    name: str
    current: Sequence[int]
    permanent: Sequence[int]
    """Empty where the score is a single number."""
    top: int

    def path(self, values: Sequence[int]) -> str:
        """Steps that rise from the floor at the left and return to it at the right."""
        steps = (f"H{x}V{self.top - y}" for x, y in enumerate(values) if not x or y != values[x - 1])
        return f"M0 {self.top}{''.join(steps)}H{len(values)}V{self.top}"


def of(pages: Sequence[Scores], uncharted: Collection[str] = ()) -> list[Chart]:
    """A chart for each score. Reserves share a scale, so that they can be compared."""
    series = {name: [scores[name] for scores in pages] for name in pages[-1] if name not in uncharted}
    highest = {name: max(map(max, numbers)) for name, numbers in series.items()}
    reserves = [name for name, numbers in pages[-1].items() if len(numbers) > 1]
    return [
        Chart(
            name.capitalize(),
            current=[pair[-1] for pair in numbers],
            permanent=[pair[0] for pair in numbers] if name in reserves else (),
            top=max(1, *(highest[other] for other in (reserves if name in reserves else [name]))),
        )
        for name, numbers in series.items()
    ]
