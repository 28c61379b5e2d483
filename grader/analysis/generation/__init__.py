"""Inputs from the teacher's generator.

A `Sampler` runs it on recipes, and a `Bench` tries programs on what it makes. From those come
`with_generated_cases`, the same for the whole class, and `add_counterexamples`, shrunk for each student.
"""

from grader.analysis.generation.bench import Bench, is_failure
from grader.analysis.generation.counterexamples import Failing, Search, add_counterexamples
from grader.analysis.generation.generated_cases import (
    generate_cases,
    generated_samples,
    unused_names,
    with_generated_cases,
)
from grader.analysis.generation.sampling import Drawn, Recipe, Sample, Sampler, numbered_recipe
