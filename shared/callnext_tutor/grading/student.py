"""What grading learns about one student."""

from dataclasses import dataclass, field

from ..course.lessons import Lesson
from ..output.messages import Outcome


@dataclass(frozen=True)
class Mark:
    """How one answer came out."""

    score: float  # from 0 to 1
    public: Outcome
    private: Outcome  # with no results if the lesson has no private checks
    misconception: str = ""  # if the answer fails as a known mistake does


@dataclass
class Student:
    name: str
    canvas_id: str = ""
    late: bool = False
    missing: bool = False  # in the gradebook, and handed nothing in
    excused: bool = False
    answers: dict[Lesson, bytes] = field(default_factory=dict)
    gaps: dict[Lesson, str] = field(default_factory=dict)  # why a lesson has no answer
    untouched: list[Lesson] = field(default_factory=list)  # handed in as the starter
    marks: dict[Lesson, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # why a person must look before it is final

    def points(self, lesson: Lesson) -> float:
        return self.marks[lesson].score if lesson in self.marks else 0

    def gap(self, lesson: Lesson) -> str:
        return self.gaps.get(lesson, "No answer was found.")

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.marks.values())

    @property
    def status(self) -> str:
        if self.excused:
            return "excused"
        if self.missing:
            return "missing"
        return "needs a look" if self.doubts else "graded"


def roll_call(students: list[Student]) -> dict[str, list[str]]:
    return {
        "Late": [student.name for student in students if student.late],
        "Missing": [student.name for student in students if student.status == "missing"],
        "Excused": [student.name for student in students if student.excused],
        "Handed in only unchanged starters": [
            student.name for student in students if student.untouched and not student.answers
        ],
    }


def figure(number: float) -> str:
    """A score as every file shows it: 3, 2.5 or 0.67."""
    return f"{round(number, 2):g}"
