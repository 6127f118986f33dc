"""Figures, and how they are shown."""

import os
import platform
import re
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.table import Column, Table


class Absent(Exception):
    """A measurement needs a server that is not installed."""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str

    def __str__(self):
        return f"{self.name}: {_number(self.value)} {self.unit}"


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def hardware():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, {memory:.0f} GiB, "
        f"Linux {platform.release()}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )


def as_json(sections, about):
    return {figure.name: round(figure.value, 3) for section in sections for figure in section} | about


def show(sections, about):
    table = Table("Figure", Column("Value", justify="right"), "Unit", box=None)
    for section in sections:
        for figure in section:
            table.add_row(figure.name, _number(figure.value), figure.unit)
        table.add_row()
    console = Console(width=120, highlight=False)
    console.print(table)
    for name, why in about["skipped"].items():
        console.print(f"Skipped {name}: {why}.")
    console.print(about["hardware"], soft_wrap=True)
    console.print(
        f"{about['scale']:.1%} of the full sizes, in {about['seconds']} s. "
        f"The load average was {about['load_before']} at the start."
    )
