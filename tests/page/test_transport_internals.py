import json

import grader
from grader.base.packing import pack, unpack
from grader.publish.page.in_browser.session import MODEL_CLASSES

from support.course_folder import REPOSITORY


def test_exercises_reach_the_browser_unchanged():
    for exercise in grader.load_course(REPOSITORY).exercises:
        assert unpack(json.loads(json.dumps(pack(exercise))), MODEL_CLASSES) == exercise
