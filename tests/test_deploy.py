"""The files in deploy/, read by the programs that they are written for."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from service import settings
from tests.process import COMMAND

DEPLOY = Path(__file__).parents[1] / "deploy"
ENV = """
DARKDIARIES_PUBLIC_URL=https://diary.example.org
DARKDIARIES_MAIL_FROM=diary@example.org
DARKDIARIES_SMTP_URL=smtps://diary:pass%24word@mail.example.org
DARKDIARIES_IMAP_URL=imaps://diary:pass%24word@mail.example.org
DARKDIARIES_DATA_DIR=/var/lib/darkdiaries
POSTGRES_PASSWORD=0a1b
REDIS_PASSWORD=2c3d
"""


def installed(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


@pytest.fixture
def compose():
    if shutil.which("docker") and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode:
        return ["docker", "compose"]
    return [installed("docker-compose")]


@pytest.mark.parametrize(
    ("file", "ours"), [("compose.yaml", ["serve", "backup"]), ("compose.cluster.yaml", ["serve", "worker", "backup"])]
)
def test_compose_gives_the_service_settings_that_it_accepts(compose, tmp_path, file, ours):
    folder = shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns(".env"))
    (folder / ".env").write_text(ENV)
    services = json.loads(subprocess.check_output([*compose, "-f", file, "config", "--format=json"], cwd=folder))
    services = services["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]
    for service in (services[name] for name in ours):
        loaded = settings.parse(service["environment"])
        assert (loaded.data_dir, loaded.host, loaded.smtp_url.password) == (Path("/data"), "0.0.0.0", "pass$word")
        assert bool(loaded.broker_url) == bool(loaded.database_url) == ("worker" in ours)
        assert Path(service["build"]["context"], service["build"]["dockerfile"]).is_file()
        assert "/backups" in [volume["target"] for volume in service["volumes"]]
    (nightly,) = services["backup"]["command"]
    assert "darkdiaries backup /backups --keep" in nightly
    subprocess.run(["sh", "-n", "-c", nightly.replace("$$", "$")], check=True)


def test_caddy_reads_its_file(tmp_path):
    env = {"DARKDIARIES_PUBLIC_URL": "https://diary.example.org", "HOME": str(tmp_path)}
    adapted = subprocess.check_output([installed("caddy"), "adapt", "--config", DEPLOY / "Caddyfile"], env=env)
    (server,) = json.loads(adapted)["apps"]["http"]["servers"].values()
    assert (server["routes"][0]["match"], "logs" in server) == ([{"host": ["diary.example.org"]}], False)


def test_systemd_finds_the_unit_sound_and_confined(tmp_path):
    unit, analyze = tmp_path / "darkdiaries.service", installed("systemd-analyze")
    unit.write_text((DEPLOY / unit.name).read_text().replace("/opt/darkdiaries/bin/darkdiaries", COMMAND))
    verified = subprocess.run([analyze, "verify", unit], capture_output=True, text=True)
    assert (verified.returncode, unit.name in verified.stderr) == (0, False), verified.stderr
    subprocess.run([analyze, "security", "--offline=true", "--threshold=20", unit], check=True, capture_output=True)


def test_the_printed_units_are_for_this_install_and_these_settings(darkdiaries, tmp_path):
    assert "Run `darkdiaries init` first" in darkdiaries("example", "unit").stderr
    assert darkdiaries("example", "settings").stdout == (DEPLOY / "settings.example").read_text()
    (tmp_path / ".env").write_text("DARKDIARIES_PORT=8001")
    names = {
        "unit": "darkdiaries.service",
        "backup-unit": "darkdiaries-backup.service",
        "backup-timer": "darkdiaries-backup.timer",
    }
    for which, name in names.items():
        (tmp_path / name).write_text(darkdiaries("example", which, data_dir=tmp_path / "my data").stdout)
    command = f"ExecStart={COMMAND} --env-file {tmp_path}/.env"
    assert f"{command} serve\n" in (tmp_path / names["unit"]).read_text()
    assert (
        f'ReadWritePaths="{tmp_path}/my data" "-{tmp_path}/my data-backups"' in (tmp_path / names["unit"]).read_text()
    )
    assert f'{command} backup "{tmp_path}/my data-backups" --keep 14' in (tmp_path / names["backup-unit"]).read_text()
    verified = subprocess.run([installed("systemd-analyze"), "verify", *names.values()], capture_output=True, text=True)
    assert (verified.returncode, "darkdiaries" in verified.stderr) == (0, False), verified.stderr
