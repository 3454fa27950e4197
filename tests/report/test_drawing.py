import subprocess
import sys

import pytest

from tercet.errors import InputError
from tercet.report import drawing

SPEC = {"data": {"values": [{"x": "µ"}]}, "mark": "text", "encoding": {"text": {"field": "x"}}}


def test_a_dead_engine_gives_a_message_and_the_next_chart_a_new_engine():
    drawing._engine().kill()
    with pytest.raises(InputError, match="charts could not be drawn"):
        drawing.draw(SPEC)
    assert "µ" in drawing.draw(SPEC)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_limit_on_address_space_gives_a_message_and_no_dump():
    script = f"""
import resource
from tercet.report import drawing
resource.setrlimit(resource.RLIMIT_AS, (16 << 30, 16 << 30))
try:
    drawing.draw({SPEC})
except drawing.InputError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "ulimit -v" in done.stdout
