"""The plans in docs/teaching.md add up, with the minutes that the lessons really have."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from callnext_tutor.course.lessons import Course

ROOT = Path(__file__).parents[2]
MINUTES = {lesson.number: lesson.about.minutes for lesson in Course(ROOT).lessons}
GUIDE = (ROOT / "docs/teaching.md").read_text("utf-8")


def rows(heading):
    section = GUIDE.partition(f"### {heading}\n")[2].partition("\n#")[0]
    lines = re.findall(r"^\|(.*)\|$", section, flags=re.M)[2:]
    assert lines
    return [[cell.strip() for cell in line.split("|")] for line in lines]


def clock(time):
    hours, minutes = time.split(":")
    return int(hours) * 60 + int(minutes)


@pytest.mark.parametrize("plan", ["90 minutes", "One day"])
def test_a_timetable_adds_up(plan):
    for (start, what, minutes), (end, *_) in pairwise(rows(plan)):
        assert clock(end) - clock(start) == int(minutes), what
        if lessons := re.match(r"Lessons? ([\d, ]+):", what):
            assert sum(MINUTES[int(each)] for each in lessons[1].split(",")) == int(minutes), what


def test_six_weeks_cover_every_lesson_that_is_not_optional():
    taught = []
    for week, *cells in rows("Six weeks"):
        assert int(cells[1]) <= 120
        for lessons, minutes in cells[:2], cells[2:]:
            taught += (numbers := [int(each) for each in lessons.partition(":")[0].split(",")])
            assert sum(MINUTES[number] for number in numbers) == int(minutes), week
    assert taught == [each.number for each in Course(ROOT).lessons if not each.about.optional]


def test_the_readme_gives_the_true_hours():
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    route, hours = re.search(r"short route\*\*: ([^.]*)\. It takes about (\d+)", readme).groups()
    assert round(sum(MINUTES[int(each)] for each in re.findall(r"\d+", route)) / 60) == int(hours)
    assert f"about {round(sum(MINUTES.values()) / 60)} hours in all" in readme
