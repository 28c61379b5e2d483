"""Downloads as an LMS makes them, graded on cases that tell which program was taken."""

import io
import json
import zipfile

from support.course_folder import InProcessCourse

RIGHT = "print(2 * int(input()))\n"
WRONG = "print(0)\n"
ANSWERS = {RIGHT: "42", WRONG: "0"}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


class Intake(InProcessCourse):
    """Each exercise has a case for each program in `answers`, which only that program passes."""

    def __init__(self, root, *ids, answers=ANSWERS):
        super().__init__(root)
        self.sources = {f"prints {answer}": source for source, answer in answers.items()}
        cases = [{"name": f"prints {answer}", "input": "21", "output": answer} for answer in answers.values()]
        for id in ids or ["task"]:
            self.add_exercise({"cases": cases}, id=id)

    def download(self, files, as_zip=True):
        if as_zip:
            return self.put("download.zip", zipped(files))
        for name, content in files.items():
            self.put(f"download/{name}", content)
        return self.root / "download"

    def take_in(self, files, *arguments, as_zip=True):
        return self.graded(self.download(files, as_zip), *arguments)

    def graded(self, *arguments):
        finished = self.grader("grade", "--format", "json", "--no-cache", "-j1", *arguments)
        assert finished.returncode == 0, finished.stderr
        return Report(json.loads(finished.stdout), self.sources)

    def refusal(self, *arguments):
        finished = self.grader("grade", *arguments)
        assert (finished.returncode, finished.stdout) == (2, ""), finished.stderr
        return finished.stderr

    def choose(self, student, file):
        self.put("decisions.yaml", json.dumps({"files": [{"student": student, "file": file}]}))


class Report:
    def __init__(self, report, sources):
        self.students, self.notes, self.sources = report["students"], report["notes"], sources
        self.exercise_ids = [result["id"] for result in self.students[0]["exercises"]]

    def outcomes(self, exercise="task"):
        """By student: the source that was graded, `review`, `missing` or `another program`."""

        def outcome(result):
            if result["status"] != "graded":
                return result["status"].removeprefix("needs_")
            passed = (self.sources[case["name"]] for case in result["cases"] if case["verdict"] == "passed")
            return next(passed, "another program")

        place = self.exercise_ids.index(exercise)
        return {student["id"]: outcome(student["exercises"][place]) for student in self.students}

    def notes_of(self, student):
        [results] = (each["exercises"] for each in self.students if each["id"] == student)
        return " ".join(note for result in results for note in result["notes"])
