import pytest
from hypothesis import settings

from support.course_folder import CourseFolder, InProcessCourse

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "in_process: `course` runs commands inside the test's own process")


@pytest.fixture
def course(request, tmp_path):
    kind = InProcessCourse if request.node.get_closest_marker("in_process") else CourseFolder
    return kind(tmp_path / "course")
