"""Judge every answer, and turn its verdicts into a score."""

import os
import shutil
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from rich.progress import track

from ..course.errors import TutorError
from ..course.lessons import Lesson
from ..hosts.jobs import job_for
from ..hosts.process import Process
from ..hosts.sandbox import Sandbox, no_sandbox
from ..output.messages import Outcome
from ..terminal.screen import console
from .assignment import Assignment
from .student import Mark, Student

Job = TypeVar("Job")
Done = TypeVar("Done")

TEACHING = ("steps", "chat.py")  # in a lesson's own folder. They give answers away.
WITHHELD = shutil.ignore_patterns(
    "solution*", "*[!a-z]solution*", "*lesson.toml*", "README*", "__pycache__", ".*"
)
PATIENCE = 60  # more seconds for the course's own code, on its first run


@dataclass(frozen=True)
class Scale:
    """What a lesson's starter and solution showed."""

    floor: int  # the checks that the starter passes
    top: int
    seconds: float  # what the solution took


@dataclass(frozen=True)
class Marker:
    assignment: Assignment
    sandbox: Sandbox
    workers: int

    def mark(self, students: list[Student]) -> None:
        lessons = self.assignment.lessons
        scales = dict(zip(lessons, self.each("Rehearsing", self.rehearse, lessons), strict=True))

        def attempt(student: Student, lesson: Lesson, seconds: float) -> None:
            public, private = self.verdicts(lesson, student.answers[lesson], seconds)
            scale = scales[lesson]
            gained = max(public.score + private.score - scale.floor, 0)
            student.marks[lesson] = Mark(
                min(gained / (scale.top - scale.floor), 1), public, private
            )

        def patient(lesson: Lesson) -> float:
            return max(3 * lesson.about.seconds, 5 * scales[lesson].seconds)

        jobs = [(student, lesson) for student in students for lesson in student.answers]
        self.each("Grading", lambda job: attempt(*job, job[1].about.seconds), jobs)
        # Running out of time may have been the machine's fault, so it takes a second failure.
        jobs = [(student, lesson) for student, lesson in jobs if cut_short(student.marks[lesson])]
        self.each("Retrying", lambda job: attempt(*job, patient(job[1])), jobs)
        for student, lesson in jobs:
            if not student.marks[lesson].public.results:
                student.doubts.append(f"The checks for {lesson.slug} did not start. Grade again.")

    def rehearse(self, lesson: Lesson) -> Scale:
        """Run the course's own code first, so that no student pays for a broken set-up."""
        solution, seconds = lesson.read("solution.py").encode(), lesson.about.seconds + PATIENCE
        # The sandbox is read-only. This run leaves the bytecode that keeps all the others quick.
        replace(self, sandbox=no_sandbox).verdicts(lesson, solution, seconds)
        started = time.monotonic()
        public, private = self.verdicts(lesson, solution, seconds)
        took = time.monotonic() - started
        must_pass(public, f"the checks of {lesson.slug}")
        if lesson in self.assignment.private:
            must_pass(private, f"your private checks for {lesson.slug}")
        starter = self.verdicts(lesson, lesson.read("starter.py").encode(), seconds)
        floor, top = sum(verdict.score for verdict in starter), public.score + private.score
        if floor == top:
            raise TutorError(
                f"Nothing was graded: the starter of {lesson.slug} passes every check."
            )
        return Scale(floor, top, took)

    def verdicts(self, lesson: Lesson, answer: bytes, seconds: float) -> tuple[Outcome, Outcome]:
        """Private checks run apart: an answer could read them, and print them in its feedback."""
        public = self.run(lesson, answer, lesson.folder / "checks.py", seconds)
        private = self.assignment.private.get(lesson)
        return public, self.run(lesson, answer, private, seconds) if private else Outcome([])

    def run(
        self, lesson: Lesson, answer: bytes, checks: Path, seconds: float, debug: bool = False
    ) -> Outcome:
        """Lay out the answer and what its checks need, and judge it with nothing else in view."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            root = Path(scratch).resolve()
            folder, work = root / "lessons" / lesson.slug, root / "work" / f"{lesson.slug}.py"
            shutil.copytree(lesson.folder, folder, ignore=withheld, copy_function=shutil.copyfile)
            folder.chmod(0o700)
            staged = folder / ("checks.py" if checks.parent == lesson.folder else "private.py")
            shutil.copyfile(checks, staged)
            work.parent.mkdir()
            work.write_bytes(answer)
            settings = self.assignment.settings(lesson)
            with Process(settings=settings, launcher=self.sandbox(root)) as process:
                job = job_for("check", Lesson(folder), work, seconds=seconds, traced=False)
                return process.outcome(replace(job, checks=staged.name, debug=debug))

    def each(self, title: str, do: Callable[[Job], Done], jobs: Sequence[Job]) -> list[Done]:
        pool = ThreadPoolExecutor(self.workers)
        quiet = not (jobs and console.is_terminal)
        try:
            done = pool.map(do, jobs)
            return list(track(done, f"{title:<10}", len(jobs), console=console, disable=quiet))
        finally:
            pool.shutdown(cancel_futures=True)


def withheld(folder: str, names: list[str]) -> set[str]:
    """What the sandbox does not get. A lesson's own package may have a `steps` that checks need."""
    teaching = TEACHING if "lesson.toml" in names else ()
    return WITHHELD(folder, names) | set(teaching)


def cut_short(mark: Mark) -> bool:
    unstarted = any(each.problem and not each.results for each in (mark.public, mark.private))
    return unstarted or mark.public.timed_out or mark.private.timed_out


def must_pass(verdict: Outcome, checks: str) -> None:
    if not verdict.passed:
        failures = (f"{each.check}: {each.message}" for each in verdict.results if each.message)
        why = verdict.problem or next(
            failures, "There is no function whose name starts with test_."
        )
        raise TutorError(f"Nothing was graded: the lesson's own solution fails {checks}.\n{why}")


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)
