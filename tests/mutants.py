"""Mutate each lesson's solution with mutmut, and print the mutants that still pass its checks.

    make python FILE=tests/mutants.py ARGS="3 11"

A survivor either behaves as the solution does, or shows that a check is missing. Lines that the
starter gives are not mutated, since the learner does not write them.
"""

import difflib
import sys
import tempfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from callnext_tutor.hosts import extras
from callnext_tutor.hosts.jobs import job_for
from callnext_tutor.hosts.process import Process
from kit import COURSE, ROOT


def mutants(source):
    # mutmut looks for its settings in the working folder.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("src").mkdir()
        from mutmut.mutation.file_mutation import create_mutations

        module, mutations, *_ = create_mutations("solution.py", source)
    return [module.deep_replace(each.original_node, each.mutated_node).code for each in mutations]


def changed(before, after, sign):
    lines = difflib.ndiff(before.splitlines(), after.splitlines())
    return [line[2:].strip() for line in lines if line.startswith(sign)]


def survivors(lesson):
    job = job_for("check", lesson, lesson.folder / "solution.py", traced=False)
    given = {line.strip() for line in lesson.read("starter.py").splitlines()}
    tried = [m for m in mutants(job.source) if {*changed(job.source, m, "- ")} - given]
    process, passing = Process(), []
    for mutant in tried:
        if not process.is_alive:
            process.close()
            process = Process()
        if process.outcome(replace(job, source=mutant)).passed:
            passing.append(changed(job.source, mutant, "+ ") or changed(job.source, mutant, "- "))
    process.close()
    return len(tried), passing


if __name__ == "__main__":
    extras.require(ROOT, "mutants")
    total = surviving = 0
    for lesson in [COURSE.find(each) for each in sys.argv[1:]] or COURSE.lessons:
        tried, passing = survivors(lesson)
        total, surviving = total + tried, surviving + len(passing)
        print(f"{lesson.slug}: {tried} tried, {len(passing)} survive", flush=True)
        for lines in passing:
            print("   ", " ".join(lines))
    print(f"In all: {total} tried, {surviving} survive")
