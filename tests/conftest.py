import os

import pytest
from hypothesis import settings as hypothesis_settings

from service.settings import Settings
from tests.process import serving
from tests.room import MONDAY, Room
from tests.servers.postgres import PROGRAM as POSTGRES
from tests.servers.postgres import Postgres
from tests.servers.redis import PROGRAM as REDIS
from tests.servers.redis import Redis

pytest_plugins = ["tests.servers.fixtures", "tests.command"]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgres():
    if not POSTGRES:
        pytest.skip("PostgreSQL is not installed (apt install postgresql)")
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    if not REDIS:
        pytest.skip("Redis is not installed (apt install redis-server)")
    with Redis() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Runs a test on each database. It is None for SQLite's file in the data folder."""
    if request.param == "sqlite":
        yield None
    else:
        with request.getfixturevalue("postgres").database() as url:
            yield url


@pytest.fixture
def open_room(tmp_path, database_url):
    """Opens a practice room with any settings. A second one opens the same database, as a restart would."""
    rooms = []

    def opened(**settings):
        name = "diaries" if database_url else "practice"
        rooms.append(Room(Settings(data_dir=tmp_path, database_url=database_url, **settings), name))
        if len(rooms) == 1:
            rooms[0].clock(MONDAY)
        return rooms[-1]

    yield opened
    for room in rooms:
        room.context.close()


@pytest.fixture
def room(open_room):
    """An empty practice room, at half past eight on a Monday evening."""
    return open_room()


@pytest.fixture
def served_room(tmp_path):
    with serving(tmp_path) as server:
        yield server.url


def pytest_sessionfinish(session):
    """In CI every server is installed, so a skip means that something went untested."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, which CI does not allow.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
