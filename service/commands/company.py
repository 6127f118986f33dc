"""The ways of playing with other people. Each is a kind of gathering, and the kind of code that leads to it."""

from service.commands import meetings, table
from service.turn import Company

COMPANIES: dict[str, Company] = {"meeting": meetings.COMPANY, "table": table.COMPANY}
