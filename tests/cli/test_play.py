import os
import pty
import re
import stat
import subprocess
from pathlib import Path

from tests.process import COMMAND, environment, run


def test_a_diary_is_kept_between_visits_in_private_files(tmp_path):
    first = run(tmp_path, "play", typed="[bold]Mara\n4\n")
    assert "Political activism" in first.stdout
    second = run(tmp_path, "play", typed="2\nAUTO\n8pm UTC\n[red]The door[/] was ajar.\nquit\n")
    assert all(part in second.stdout for part in ("Political activism", "[bold]Mara is ready", "Filed in"))
    third = run(tmp_path, "play", typed="PAGE\nDIGEST\nNEXT\n")
    assert third.stdout.count("[red]The door[/] was ajar.") >= 2
    assert (third.returncode, third.stderr) == (0, "")
    data = tmp_path / "data"
    assert {stat.S_IMODE(path.stat().st_mode) for path in (data, *data.iterdir())} == {0o700, 0o600}


def test_what_would_be_a_link_is_written_to_a_file(tmp_path):
    played = run(tmp_path, "play", typed="Mara\nGO\nThe door was ajar.\nlink\nEXPORT MD\n")
    assert "127.0.0.1" not in played.stdout
    saved = [Path(path) for path in re.findall("Saved as (.+)", played.stdout)]
    assert [path.suffix for path in saved] == [".html", ".md"]
    assert all("The door was ajar." in path.read_text("utf-8") for path in saved)


def test_a_line_can_be_edited(tmp_path):
    ours, theirs = pty.openpty()
    env = environment(tmp_path, {"TERM": "xterm", "NO_COLOR": "1"})
    with (
        subprocess.Popen([COMMAND, "play"], env=env, cwd=tmp_path, stdin=theirs, stdout=theirs),
        os.fdopen(ours, "r+b", 0) as tty,
    ):
        os.close(theirs)
        for typed in (b"Mra\x1b[D\x1b[Da\r", b"quit\r"):
            shown = b""
            while not shown.endswith(b"> "):
                shown += tty.read(4096)
            tty.write(typed)
    assert b"Mara" in shown
