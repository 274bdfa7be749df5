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


def test_six_weeks_cover_every_lesson_in_two_hours_each():
    taught = []
    for week, lessons, minutes, _, rest in rows("Six weeks"):
        ends = lessons.partition(":")[0].split(" to ")
        taught += (numbers := range(int(ends[0]), int(ends[-1]) + 1))
        assert sum(MINUTES[number] for number in numbers) == int(minutes), week
        assert week == "Homework" or int(minutes) + int(rest) == 120
    assert taught == list(MINUTES)
    assert f"{sum(MINUTES.values())} minutes in all" in GUIDE
