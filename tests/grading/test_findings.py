"""What the report says of a class, from real runs of its answers."""

from dataclasses import replace

import pytest

from callnext_tutor.course.lessons import Course
from callnext_tutor.grading import findings
from callnext_tutor.grading.assignment import Assignment
from callnext_tutor.grading.diagnosis import diagnose
from callnext_tutor.grading.marking import Marker
from callnext_tutor.grading.report import report
from callnext_tutor.grading.runs import run_pages
from callnext_tutor.grading.student import Student
from callnext_tutor.hosts.sandbox import no_sandbox
from grading.kit import CAPSTONE, lay_out

MISTAKES = {"Doubling is squaring.": "number * number", "Twice is once.": "number"}
MISTAKES |= {"Doubling adds nothing.": "number + 0", "Doubling is unfinished.": "None"}
TOML = CAPSTONE["lesson.toml"].replace("0.3", "10") + "".join(
    f'[[mistakes]]\nmisconception = "{belief}"\ncheck = "test_doubles"\n'
    f'old = "2 * number"\nnew = "{new}"\n'
    for belief, new in MISTAKES.items()
)
CHECKS = '''
def test_doubles(work):
    """Doubles four"""
    assert (got := work.double(4)) == 8, f"Got {got}."

def test_has_it(work):
    assert hasattr(work, "double"), "A wrong result, whose cause is the crash above."
'''
ANSWERS = {
    "Ana": '"""By Ana\nLi"""\ndef double(n):  # Ana again\n    return n**2\n',
    "right": CAPSTONE["solution.py"],
    "other": "def double(n): return 3 * n",
    "either": "def double(n): return n",
    "unfinished": "def double(n): pass",
    "typo 1": "def double(n): return 2 * m",
    "typo 2": "\ndef double(n): return 2 * nn",
    "renamed": "def twice(n): return 2 * n",
    "unwritten": "def double(n): raise NotImplementedError",
    "unloadable": "def double(n)",
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    lay_out(root / "lessons/26_capstone", CAPSTONE | {"lesson.toml": TOML, "checks.py": CHECKS})
    [lesson] = (course := Course(root)).lessons
    students = [Student(name, answers={lesson: text.encode()}) for name, text in ANSWERS.items()]
    marker = Marker(Assignment(course, [lesson]), no_sandbox, 2)
    marker.mark(students)
    diagnose(marker, students)
    return students, lesson


def test_a_misconception_is_named_only_for_an_answer_that_shows_it(marked):
    [found] = findings.misconceptions(*marked)
    assert (found.belief, found.names, found.tried) == ("Doubling is squaring.", ["Ana"], 10)
    assert found.source == "\n\ndef double(n):\n    return n**2\n"


def test_its_run_can_be_stepped_through_and_has_no_name(marked):
    students, lesson = marked
    marker = Marker(Assignment(Course(lesson.folder.parents[1]), [lesson]), no_sandbox, 1)
    [(name, page)] = run_pages(marker, findings.commonest(students, [lesson])).items()
    assert f'href="{name}"' in report(students, [lesson], [], {}, [name])
    assert "return n**2" in page and "<code>n = 4</code>" in page and 'id="m2"' in page
    assert "Ana" not in page and str(lesson.folder.parents[1]) not in page


def test_other_wrong_answers_are_counted_under_their_check(marked):
    [failure] = findings.failures(*marked)
    assert (failure.title, failure.names) == ("Doubles four", ["other", "either", "unfinished"])


def test_crashes_are_grouped_by_reason(marked):
    students, lesson = marked
    groups = findings.crashes(students, [lesson])
    assert {reason: [each.name for each in group] for reason, group in groups.items()} == {
        "Your code raised NameError: name … is not defined.": ["typo 1", "typo 2"],
        "Your file does not define ….": ["renamed"],
        "This part is still to be written.": ["unwritten"],
        "Python cannot read your file: expected ':'.": ["unloadable"],
    }


def test_a_class_that_only_crashes_is_blamed_for_nothing_else(marked):
    students, lesson = marked
    page = report(students[5:], [lesson], [], {})
    assert "<h3>Crashes" in page and "<b>2</b> of 5" in page
    assert not any(words in page for words in ("Doubling", "<h3>Failed", "Every answer passed"))
    assert "Every answer passed" in report([students[1]], [lesson], [], {})
    assert "no answer to check" in report([replace(students[1], marks={})], [lesson], [], {})
