import os
import subprocess
import sys
import time

import pytest

from service.errors import PlainError
from service.isolation import Isolated, OverLimit


@pytest.fixture
def children():
    pool = Isolated(at_once=1, megabytes=300, seconds=60)
    yield pool
    pool.close()


def test_a_child_is_kept_for_the_next_call(children):
    assert children.run(os.getpid) == children.run(os.getpid) != os.getpid()


def test_a_crash_ends_only_that_call(children):
    with pytest.raises(OverLimit):
        children.run(os.abort)
    assert children.run(abs, -1) == 1


def test_a_call_that_takes_too_long_is_ended(children):
    children.seconds = 0.2
    with pytest.raises(OverLimit):
        children.run(time.sleep, 600)


def test_each_call_in_a_row_has_the_whole_time(children):
    children.run(os.getpid)
    children.seconds = 1
    with children.child() as child:
        for _ in range(3):
            child.run(time.sleep, 0.4)
        with pytest.raises(OverLimit):
            child.run(time.sleep, 600)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_a_call_that_takes_too_much_memory_is_ended(children):
    with pytest.raises(OverLimit):
        children.run(bytearray, 400_000_000)


def test_a_child_whose_parent_is_killed_ends_without_a_word():
    call = "os.system, f'kill -9 {os.getpid()}; sleep 0.3'"
    pool = "Isolated(at_once=1, megabytes=300, seconds=60)"
    code = f"import os; from service.isolation import Isolated; {pool}.run({call})"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (-9, "")


def test_a_failure_is_described_without_what_it_quotes(children):
    with pytest.raises(PlainError, match=r"^ValueError") as failure:
        children.run(int, "a secret")
    assert "secret" not in str(failure.value)
