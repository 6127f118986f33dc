import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")
def test_a_tiny_run_misses_nothing():
    command = [sys.executable, "-m", "tests.bench", "--quick", "--json", "--scale", "0.004"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    figures = json.loads(done.stdout)
    assert figures["missed"] == 0
    assert {"email_vs_textbook", "sms_vs_textbook", "digest_vs_textbook"} <= figures.keys()
    assert {"turn_vs_bare", "mail_turn_vs_text"} <= figures.keys()
    assert (figures["textbook_email_commits"], figures["textbook_sms_commits"], figures["bare_commits"]) == (2, 2, 1)
