import pytest
from hypothesis import settings

from support.course_folder import CourseFolder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def course(tmp_path):
    return CourseFolder(tmp_path / "course")
