import os
import select
import subprocess
import sys

import pytest

BUSY = """
import os, time
from molgauge import Workers

def work(_):
    os.write(1, b".")
    time.sleep(20)

Workers(2).map(work, [1, 2], "Sleeping")
"""


@pytest.mark.skipif(os.name != "posix", reason="only POSIX tells an orphan that it is one")
def test_busy_workers_end_when_their_parent_is_killed():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", BUSY], **pipes) as parent:
        assert parent.stdout.read(1) + parent.stdout.read(1) == b".."
        parent.kill()
        parent.wait()
        # The pipe closes once the last process that inherited it has ended.
        assert select.select([parent.stdout], [], [], 10)[0]
        assert parent.stdout.read() == b""
