"""The long run. The seed fixes the faults and the players' choices, but not the timing or the cards."""

import argparse
import random
import shutil
import sys
import tempfile
from pathlib import Path

from tests.chaos import faults
from tests.chaos.run import play
from tests.servers import dovecot


def show(title, counts):
    print(f"\n{title}")
    for name, number in sorted(counts.items()):
        print(f"{number:7,}  {name}")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000))
    asked = parser.parse_args()
    if not dovecot.PROGRAM:
        sys.exit("Dovecot is not installed (apt install dovecot-imapd).")

    def progress(report):
        if report.kills.total() % 20 == 0:
            print(f"{report.kills.total()} kills", flush=True)

    folder = Path(tempfile.mkdtemp(prefix="chaos-"))
    with faults.small_disk(folder / "data") as mounted:
        print(f"Seed {asked.seed}, in {folder}. The disk is filled {'on a tmpfs' if mounted else 'by RLIMIT_FSIZE'}.")
        try:
            report = play(folder, asked.seed, asked.kills, asked.kills // 5, progress)
        finally:
            shutil.copytree(folder / "data", folder / "kept")
    show(f"Where the {report.kills.total()} kills landed", report.kills)
    show("What happened", report.figures)
    show("Promises broken", report.broken)
    if report.broken.total():
        sys.exit(f"\nFailed. The log and the database are in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
