"""What an operator waits for."""

import statistics
import time

from tests import process
from tests.bench import seed
from tests.bench.report import Figure


def help_text(bench):
    """`darkdiaries --help`: the median of five."""
    with bench.stage() as stage:
        yield Figure("help_seconds", statistics.median(stage.command("--help") for _ in range(5)), "s")


def upkeep(bench):
    """Start-up to the first answer, then `status`, `backup` and `restore`, with 10 players and with 20,000."""
    large = bench.town
    for crowd, total in ((seed.Crowd(10), 10), (large, max(bench.size(20_000), large.count))):
        with bench.stage(crowd, clone_to=total) as stage:
            began, file = time.perf_counter(), stage.folder / "backup"
            with process.serving(stage.folder, stage.env):
                yield Figure(f"start_{total}_seconds", time.perf_counter() - began, "s")
                yield Figure(f"status_{total}_seconds", stage.command("status"), "s")
                yield Figure(f"backup_{total}_seconds", stage.command("backup", file), "s")
            seconds = stage.command("restore", file, DARKDIARIES_DATA_DIR=str(stage.folder / "restored"))
            yield Figure(f"restore_{total}_seconds", seconds, "s")
