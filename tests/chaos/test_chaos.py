import sys

import pytest

from tests.chaos.run import play
from tests.servers import dovecot


@pytest.mark.skipif(not dovecot.PROGRAM, reason="Dovecot is not installed (apt install dovecot-imapd)")
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets one process limit another's files")
def test_no_promise_is_broken_in_a_short_run(tmp_path):
    report = play(tmp_path, seed=3, kills=12, each=2)
    assert not +report.broken
    assert report.figures["spells of a full disk"]
    assert report.figures["spells of a locked database"]
    assert report.figures["hands dealt"]
    assert report.figures["pages packed"]
    assert report.figures["messages bundled"]
    assert report.figures["paragraphs acknowledged by Telegram"]
    assert report.figures["answers to prompts that a restore lost"]
    assert report.figures["players whose prompt could not be sent"]
