"""Shows the hidden cases that a generator makes, through a program that tells what it is given."""

import json

from support.tables import grade_rows, row

# Its error output is kept up to 3,000 characters.
TELLS = """\
import json, os, sys
files = {name: open(name, encoding='utf-8').read() for name in os.listdir() if name.endswith('.txt')}
sys.exit(json.dumps({'input': sys.stdin.read(), 'args': sys.argv[1:], 'files': files}))
"""


def generated_cases(course, generator, cases=({"input": "21"},), reference="print(1)", **settings):
    """The JSON result of each generated case, with its `input`, `args` and `files`."""
    course.put("reference/make.py", generator)
    course.put("reference/answer.py", reference)
    telling = row(TELLS, *cases, reference="answer.py", generator={"file": "make.py", **settings})
    results = grade_rows(course, [telling])[telling]["cases"][len(cases) :]
    return [case | json.loads(case["error"]) for case in results]
