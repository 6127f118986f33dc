"""Every place name that we know, from the time zone database and places.toml. Read on first use."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from anyascii import anyascii


@dataclass(frozen=True)
class Meaning:
    """The zones that a name usually means, and those that it can mean given some other sign."""

    usual: tuple[str, ...] = ()
    rare: tuple[str, ...] = ()

    def __or__(self, other: "Meaning") -> "Meaning":
        return Meaning(self.usual + other.usual, self.rare + other.rare)


def key(name: str) -> str:
    """The one spelling under which a name is looked up."""
    name = re.sub(r"['`]|(?<=\b[a-z])\.(?=[a-z]\b)", "", anyascii(name).lower()).replace("&", " and ")
    return " ".join("st" if word == "saint" else word for word in re.findall(r"[a-z0-9]+", name))


class Gazetteer:
    def __init__(self) -> None:
        ours = tomllib.loads((files("service.places") / "places.toml").read_text(encoding="utf-8"))
        located = [(row[0], row[2]) for row in _rows("zone.tab", "\t")]
        links = {row[2]: row[1] for row in _rows("tzdata.zi", " ") if row[0] == "L"}

        self.everyday = frozenset(ours["everyday"].split())
        self._short = {zone.rpartition("/")[2]: zone for _, zone in located} | {"UTC": "UTC"}
        self.populous = [self._short[name] for name in ours["populous"].split()]
        # Every IANA name of a place, old ones included, to its present name.
        self.current = {old: new for old, new in links.items() if "/" in old and not new.startswith("Etc/")}
        self.current |= {zone: zone for _, zone in located}

        by_country = defaultdict(list)
        for code, zone in located:
            by_country[code].append(zone)
        self.countries = {code: self._country(zones) for code, zones in by_country.items()}
        self.abbreviations = {
            name: self._meaning(zones) for names, zones in ours["abbreviations"].items() for name in _keys(names)
        }
        self.regions = self._regions(ours["regions"])
        self.cities = self._cities(ours["cities"])

    def ranked(self, zones: Iterable[str]) -> list[str]:
        """The likeliest first."""
        return sorted(
            zones, key=lambda zone: self.populous.index(zone) if zone in self.populous else len(self.populous)
        )

    def _country(self, zones: list[str]) -> Meaning:
        usual = [zone for zone in self.populous if zone in zones] or zones
        return Meaning(tuple(usual), tuple(zone for zone in zones if zone not in usual))

    def _meaning(self, text: str) -> Meaning:
        usual, _, rare = text.partition("|")
        meant = self._listed(usual)
        fringe = self._listed(rare)
        return meant | Meaning(rare=fringe.usual + fringe.rare)

    def _listed(self, text: str) -> Meaning:
        found = Meaning()
        for word in text.split():
            found |= self.countries.get(word) or Meaning((self._short[word],))
        return found

    def _regions(self, table: dict[str, str]) -> dict[str, Meaning]:
        regions: dict[str, Meaning] = defaultdict(Meaning)
        for code, name in _rows("iso3166.tab", "\t"):
            # "Korea (South)" is both Korea and South Korea.
            name, _, aside = name.partition("(")
            for spelling in {key(name), key(f"{aside} {name}")} if code in self.countries else ():
                regions[spelling] |= self.countries[code]
        for zones, names in table.items():
            for name in _keys(names):
                regions[name] |= self._meaning(zones)
        return dict(regions)

    def _cities(self, table: dict[str, str]) -> dict[str, Meaning]:
        cities: dict[str, Meaning] = defaultdict(Meaning)
        for zones, names in table.items():
            for name in _keys(names):
                cities[name] |= self._meaning(zones)
        # Old names such as Brazil/West and US/Pacific end in something other than a city.
        areas = {zone.partition("/")[0] for zone in self._short.values()}
        named = {
            key(name.rpartition("/")[2]): zone
            for name, zone in self.current.items()
            if name.partition("/")[0] in areas and (name == zone or not re.search("/(North|South|West|ACT)$", name))
        }
        named |= {key(name): zone for name, zone in self.current.items()}
        return {name: Meaning((zone,)) for name, zone in named.items()} | cities


@cache
def load() -> Gazetteer:
    return Gazetteer()


def _keys(names: str) -> list[str]:
    return [key(name) for name in names.split(",")]


def _rows(table: str, separator: str) -> list[list[str]]:
    lines = (files("tzdata") / "zoneinfo" / table).read_text(encoding="utf-8").splitlines()
    return [line.split(separator) for line in lines if not line.startswith("#")]
