import json

import grader
from grader.reports.page.in_browser.transport import pack, unpack

from support.course_folder import REPOSITORY


def test_exercises_reach_the_browser_unchanged():
    for exercise in grader.load_course(REPOSITORY).exercises:
        assert unpack(json.loads(json.dumps(pack(exercise)))) == exercise
