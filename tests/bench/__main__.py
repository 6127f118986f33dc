"""python -m tests.bench"""

import compileall
import json
import os
import shutil
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click

from tests.bench import bursts, company, heavy, operating, reading, report, storage, trying, turns
from tests.bench.bench import Bench
from tests.bench.report import Absent, Figure
from tests.bench.stage import ROOT

QUICK = (bursts.email, bursts.sms, bursts.digest, turns.turn, turns.mail)
QUICK_SCALE = 0.08
REST = (
    *(bursts.delay, turns.reply_in_burst, bursts.million, turns.long_diary, bursts.memory, operating.help_text),
    *(bursts.digests, bursts.insomnia, company.meetings, company.table, reading.web, reading.exports),
    *(
        operating.upkeep,
        storage.storage,
        heavy.big_book,
        heavy.big_mail,
        heavy.hanging_mms,
        trying.practice_room,
        trying.terminal,
        bursts.telegram,
        bursts.postgres_bursts,
        turns.postgres_turn,
        bursts.celery,
    ),
)
MEASUREMENTS = {measure.__name__: measure for measure in (*QUICK, *REST)}


@click.command(epilog="\n\n".join(f"{name}: {measure.__doc__}" for name, measure in MEASUREMENTS.items()))
@click.argument("names", metavar="[--only NAME...]", nargs=-1, type=click.Choice(list(MEASUREMENTS)))
@click.option("--only", is_flag=True, expose_value=False, help="Run just the measurements named, from those below.")
@click.option("--quick", is_flag=True, help="Run just the main ratios, with 400 players.")
@click.option("--scale", type=click.FloatRange(0, 10), help="Multiply every size by this.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object in place of the table.")
@click.option(
    "--profile",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Sample the server with py-spy while it is timed, and write folded stacks to this file. It slows the run.",
)
def main(names, quick, scale, as_json, profile):
    """Measure the real `darkdiaries` against stand-in providers on loopback. Exits 1 if a prompt is missed.

    The databases go in TMPDIR, which should be on a real disk with 5 GB free.
    """
    if profile:
        if not shutil.which("py-spy"):
            raise click.UsageError("--profile needs py-spy on the PATH: pip install py-spy")
        profile.write_text("")
    # So that a run which is stopped still ends its processes and removes its databases.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # As installing does. Where Python may not write bytecode itself, every process would start by compiling it all.
    for package in ("engine", "service", "templates"):
        compileall.compile_dir(ROOT / package, quiet=2)
    names = names or [name for name, measure in MEASUREMENTS.items() if measure in QUICK or not quick]
    scale, began = scale or (QUICK_SCALE if quick else 1), time.monotonic()
    about = {"hardware": report.hardware(), "scale": scale, "load_before": round(os.getloadavg()[0], 1), "skipped": {}}
    sections = []
    with tempfile.TemporaryDirectory(prefix="bench-") as folder, ExitStack() as stack:
        bench = Bench(stack, Path(folder), scale, profile)
        if "digest" in names:
            bench.seed_side_by_side(bench.town, bursts.digest_crowd(bench))
        for name in names:
            click.echo(f"{time.monotonic() - began:4.0f} s  {name}", err=True)
            sections.append([])
            try:
                for figure in MEASUREMENTS[name](bench):
                    click.echo(f"          {figure}", err=True)
                    sections[-1].append(figure)
            except Absent as why:
                click.echo(f"          skipped: {why}", err=True)
                about["skipped"][name] = str(why)
    sections.append([Figure("missed", bench.missed, "prompts not received exactly once")])
    about["seconds"] = round(time.monotonic() - began)
    if as_json:
        click.echo(json.dumps(report.as_json(sections, about)))
    else:
        report.show(sections, about)
    sys.exit(bool(bench.missed))


if __name__ == "__main__":
    main()
