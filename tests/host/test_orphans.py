import subprocess
import sys

BUSY = """
import os, time
from molgauge import Workers

def work(_):
    os.write(1, b".")
    time.sleep(60)

Workers(2).map(work, [1, 2], "Sleeping")
"""


def test_busy_workers_end_when_their_parent_is_killed():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", BUSY], **pipes) as parent:
        assert parent.stdout.read(1) + parent.stdout.read(1) == b".."
        parent.kill()
        # The pipe closes once the last process that inherited it has ended.
        assert parent.communicate(timeout=20)[0] == b""
