import subprocess
import sys

import httpx
import psutil

from support.finished import finished_study


def test_the_command_serves_on_loopback_with_no_jvm_until_it_is_stopped(tmp_path):
    command = [sys.executable, "-m", "tercet", "review", str(finished_study(tmp_path)), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            with httpx.Client(base_url=address, trust_env=False, timeout=30) as client:
                assert "Tercet workbench" in client.get("").text
                assert "Run the study first" in client.get("api/triplets").json()["message"]
            server = psutil.Process(process.pid)
            assert {end.laddr.ip for end in server.net_connections()} == {"127.0.0.1"} and not server.children()
        finally:
            process.terminate()
        assert (process.wait(30), process.stderr.read()) == (0, "")
