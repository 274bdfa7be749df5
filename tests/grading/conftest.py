import pytest
from click.testing import CliRunner

from callnext_tutor.cli.main import cli
from callnext_tutor.course.lessons import Course
from grading.kit import make_course


@pytest.fixture
def course(tmp_path, monkeypatch):
    root = make_course(tmp_path / "my course")
    monkeypatch.chdir(root)
    return Course(root)


@pytest.fixture(scope="session")
def run():
    """Run a command in the working directory. Gives what it printed, on one line."""

    def run(*arguments):
        done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return " ".join(done.output.split())

    return run
