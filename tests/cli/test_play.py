import stat

from tests.process import run


def test_a_diary_is_kept_between_visits_in_private_files(tmp_path):
    first = run(tmp_path, "play", typed="[bold]Mara\n4\n")
    assert "Your capital" in first.stdout
    second = run(tmp_path, "play", typed="2\nAUTO\n8pm UTC\n[red]The door[/] was ajar.\nquit\n")
    assert all(part in second.stdout for part in ("Your capital", "[bold]Mara is ready", "Filed on"))
    third = run(tmp_path, "play", typed="PAGE\nDIGEST\nNEXT\n")
    assert third.stdout.count("[red]The door[/] was ajar.") >= 2
    assert (third.returncode, third.stderr) == (0, "")
    data = tmp_path / "data"
    assert {stat.S_IMODE(path.stat().st_mode) for path in (data, *data.iterdir())} == {0o700, 0o600}
