"""Gradescope: the autograder's zip, and what runs in it for each submission."""

import json
import sys
from pathlib import Path
from typing import Any

from ..course.errors import TutorError
from ..course.lessons import Course
from ..course.saving import write_whole
from ..hosts import extras, sandbox
from . import feedback
from .answers import place
from .archives import files_in
from .assignment import Assignment
from .marking import TEACHING, Marker
from .student import Student

SCRIPTS = ("setup.sh", "run_autograder")


def autograder(assignment: Assignment) -> dict[str, bytes]:
    """The files of the zip: this very grader, the lessons, and how to install them."""
    lessons, here = assignment.lessons, Path(__file__).parent
    # A checkout on Windows may have turned the line ends into ones that bash cannot read.
    files = {name: (here / name).read_bytes().replace(b"\r", b"") for name in SCRIPTS}
    for package in sandbox.PACKAGES:
        files |= contents(package, f"packages/{package.name}", ("bundled",))  # a wheel's lessons
    for lesson in assignment.course.lessons:  # all, so that any answer is known for what it is
        files |= contents(lesson.folder, f"lessons/{lesson.slug}", TEACHING)
    for lesson, path in assignment.private.items():
        files[f"private/{lesson.slug}.py"] = path.read_bytes()
    settings = {"lessons": ",".join(lesson.slug for lesson in lessons), "seed": assignment.seed}
    files["assignment.json"] = json.dumps({"format": 1, **settings}).encode()
    files["requirements.txt"] = requirements({lesson.about.extra for lesson in lessons}).encode()
    pins = assignment.course.root / "constraints.txt"
    files["constraints.txt"] = pins.read_bytes() if pins.exists() else b""
    return files


def contents(folder: Path, name: str, left_out: tuple[str, ...]) -> dict[str, bytes]:
    inside = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        f"{name}/{path.as_posix()}": (folder / path).read_bytes()
        for path in inside
        if path.parts[0] not in left_out
        and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


def requirements(names: set[str]) -> str:
    return "".join(f"{line}\n" for line in extras.requirements("", *names).values())


def grade(root: Path) -> dict[str, Any]:
    """What results.json says of the submission under `root`."""
    source = root / "source"
    settings = json.loads((source / "assignment.json").read_bytes())
    private = source / "private" if (source / "private").exists() else None
    assignment = Assignment.of(Course(source), settings["lessons"], private, settings["seed"])
    student = Student("")
    place(student, files_in(root / "submission"), assignment)
    # One at a time: the container has half a processor, however many it shows.
    Marker(assignment, sandbox.working(sandbox.bubblewrap, sandbox.another_user), 1).mark([student])
    tests = []
    for lesson in assignment.lessons:
        # A student can submit again and again, and so learn a secret a little at a time.
        secret = lesson in assignment.private or assignment.settings(lesson)
        tests.append(
            {
                "name": lesson.title,
                "number": str(lesson.number),
                "score": round(student.points(lesson), 4),
                "max_score": 1,
                "status": "passed" if student.points(lesson) == 1 else "failed",
                "output": feedback.on_lesson(student, lesson),
                "visibility": "after_published" if secret else "visible",
            }
        )
    as_text = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    return {"output": feedback.preface(student), "tests": tests, **as_text}


if __name__ == "__main__":
    root = Path(sys.argv[1])
    try:
        results = grade(root)
    except TutorError as error:
        sys.exit(str(error))  # with no results, Gradescope shows a failed run and not a zero
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1).encode())
