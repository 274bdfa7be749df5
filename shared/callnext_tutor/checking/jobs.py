"""Let a command do a job with a learner's code, so that a broken file gets the usual messages.

The job is a file with one check in it. It reads its orders from a JSON file, and leaves its
answer there.
"""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from .judge import judge

JOB = "CALLNEXT_JOB"


def run_job(work: Path, check: Path, orders: Any, seconds: float) -> tuple[Any, str]:
    """The job's answer, or None if it left none, and the problem if there was one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job.json")
        path.write_text(json.dumps({"orders": orders}), encoding="utf-8")
        settings = {JOB: str(path), "TTY_COMPATIBLE": "1"}  # so that a job can draw in colour
        verdict = judge(work.resolve(), check, seconds, settings=settings)
        problem = verdict.problem or verdict.results[0].message
        return json.loads(path.read_bytes()).get("answer"), problem


def orders() -> Any:
    return json.loads(Path(os.environ[JOB]).read_bytes())["orders"]


def answer(value: object) -> None:
    Path(os.environ[JOB]).write_text(json.dumps({"answer": value}), encoding="utf-8")
