"""The tools that turn facts into verdicts and points. Pure, so that the browser page runs them too.

A kind of case compares `text` or `values`, and gets `advice` on a run that went wrong. What it finds is a
`Finding`; `case_result` ties that to the case, and `score_exercise` adds the cases up. `rules` judges the
source itself.
"""

from grader.judging.advice.diagnoses import python_failure, run_failure
from grader.judging.advice.excuses import is_misspelt_module
from grader.judging.advice.names import similar_name
from grader.judging.advice.undefined_behaviour import has_undefined_behaviour, sanitizer_advice, unset_advice
from grader.judging.c_source import with_meant_status
from grader.judging.finding import Finding
from grader.judging.rules.checking import check_rules, rule_problem
from grader.judging.run_report import (
    FailedCell,
    PythonError,
    Report,
    failed_cells,
    read_report,
    shows_uncaught_exception,
)
from grader.judging.scoring import format_points, score_exercise
from grader.judging.text.comparison import first_difference, texts_match
from grader.judging.text.differences import text_difference, text_signature
from grader.judging.text.excerpts import excerpt_of
from grader.judging.text.normal_form import as_shown, normal_form, output_text
from grader.judging.text.only_numbers import numbers_in
from grader.judging.text.wording import find_in_order
from grader.judging.values.comparison import canonical_text, values_match
from grader.judging.values.decoding import decode_value
from grader.judging.values.literals import Opaque, in_order, literal, parse_literal
from grader.judging.values.results import Expectation, table_excerpt
from grader.judging.verdicts import (
    LAST_INPUT_NOTE,
    Judgement,
    case_result,
    failed_case,
    judge_files,
    output_difference,
)
