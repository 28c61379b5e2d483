"""What the judge's JavaScript calls. A task is a generator, resumed with each run that it asks for."""

import json
from typing import Any

from grader import model
from grader.base.packing import unpack
from grader.kinds import KINDS
from grader.model import Job
from grader.publish.page.in_browser.runs import job_for_runner, run_from_runner
from grader.publish.page.in_browser.tasks import Steps, Tasks

MODEL_CLASSES = [
    *(each for each in vars(model).values() if isinstance(each, type)),
    *(kind.case_type for kind in KINDS),
]


class Session:
    def __init__(self, catalogue: Any) -> None:
        self.catalogue = catalogue.to_py()
        self.steps: Steps[None]
        self.job: Job | None = None

    def begin(self, name: str, details: Any) -> object:
        request = details.to_py()
        exercise = unpack(json.loads(request.pop("exercise")), MODEL_CLASSES)
        tasks = Tasks(exercise, request.pop("code"), self.catalogue)
        task: Any = {
            "check": tasks.check,
            "try": tasks.try_own_data,
            "frame": tasks.make_frame,
            "notebook": tasks.open_notebook,
        }[name]
        self.steps, self.job = task(**request), None
        return self.resume()

    def resume(self, facts: Any = None) -> object:
        """The next job to run or thing to show; `None` at the end."""
        run: Any = run_from_runner(self.job, facts.to_py()) if self.job else None
        try:
            step = self.steps.send(run)
        except StopIteration:
            return None
        self.job = step if isinstance(step, Job) else None
        return {"job": job_for_runner(self.job)} if self.job else step
