import sys

import pytest

from callnext_tutor.course.errors import TutorError
from callnext_tutor.hosts import extras


def test_a_package_for_another_system_is_not_missing():
    wanted = {"absent": "absent", "other": "other; sys_platform == 'other'", "rich": "rich"}
    assert extras.missing(wanted) == ["absent"]


def test_with_no_pip_uv_installs_or_the_fix_is_named(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setattr("shutil.which", lambda name: name)
    assert extras.installer() == ["uv", "pip", "install", "--quiet", "--python", sys.executable]
    monkeypatch.setattr("shutil.which", lambda name: None)
    with pytest.raises(TutorError, match="-m ensurepip"):
        extras.installer()


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("Retrying after connection broken\n" + "more\n" * 9, "Are you online?"),
        ("error sending request: dns error", "Are you online?"),
        ("connection broken by CERTIFICATE_VERIFY_FAILED", "proxy?"),
        ("[Errno 28] No space left on device", "Free some space."),
        ("error: externally-managed-environment", "in an environment."),
        ("Failed building wheel for tiktoken", "docs/setup.md."),
        ("No matching distribution found for rich", "The reason is above."),
    ],
)
def test_the_advice_fits_the_failure(tmp_path, said, advice):
    with pytest.raises(TutorError) as failed:
        extras.run_installer([sys.executable, "-S", "-c", f"raise SystemExit({said!r})"], tmp_path)
    assert str(failed.value).endswith(advice)
