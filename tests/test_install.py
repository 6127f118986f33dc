"""The product, installed as its users install it and run from outside the checkout."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.process import fetch, run, serving

ROOT = Path(__file__).parent.parent
A_DAY = "Mara\nGO\nThe kettle was already warm.\nAUTO\nPAGE\nNEXT\nQUIT\n"


def wheel(folder):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def repository(_):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, repository])
def test_it_plays_a_day(tmp_path, source):
    home = tmp_path / "env"
    venv.create(home)
    # The libraries are borrowed from this environment. A path in a .pth file brings no editable install with it.
    libraries = next(home.glob("lib/*/site-packages"))
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "-q", "--no-deps"]
    subprocess.run([*pip, source(tmp_path)], check=True)
    (libraries / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    where = subprocess.check_output([home / "bin/python", "-c", "import engine; print(engine.__file__)"], cwd=tmp_path)
    assert where.decode().startswith(str(home))

    command = str(home / "bin/darkdiaries")
    assert "#DARKDIARIES_SMTP_URL=" in run(tmp_path, "example", "settings", command=command).stdout
    played = run(tmp_path, "play", typed=A_DAY, command=command)
    assert (played.returncode, played.stderr) == (0, "")
    assert all(
        part in played.stdout
        for part in ("Filed in your diary, on Day 1", "The kettle was already warm.", "Connections")
    )
    with serving(tmp_path, command=command) as server:
        for path in ("/", "/static/practice.js"):
            with fetch(server.url + path) as page:
                assert page.read()
