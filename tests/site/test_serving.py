"""`make web`."""

import os
import re
import shutil
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

from visitor import UNDER, callnext


def test_a_current_site_is_served_as_it_is_and_a_taken_port_is_explained(small, tmp_path):
    course = shutil.copytree(small, tmp_path / "course", ignore=shutil.ignore_patterns("www"))
    shutil.copytree(small / "www" / UNDER, course / "site")
    wasm = next((course / "site").rglob("*.wasm")).relative_to(course / "site")
    command = [sys.executable, "-u", "-m", "callnext_tutor", "web", "--no-open", "--port", "0"]
    env = os.environ | {"CALLNEXT_COURSE": str(course)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as serving:
        try:
            found = re.search(r"http://127\.0\.0\.1:(\d+)/", first := serving.stdout.readline())
            assert found, first
            with build_opener(ProxyHandler({})).open(found[0] + wasm.as_posix()) as got:
                assert got.headers["Content-Type"] == "application/wasm"
            second = callnext(course, "web", "--no-open", "--port", found[1])
            assert second.returncode == 2 and "--port" in second.stderr
        finally:
            serving.terminate()
