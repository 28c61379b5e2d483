"""The tokens that programs are compared by. A score would hide one token too many."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.analysis.similarity.tokens import tokenise
from grader.model import BUILT_IN_LANGUAGES

LANGUAGES = {language.id: language for language in BUILT_IN_LANGUAGES}


@pytest.mark.parametrize(
    ("language", "plain", "dressed"),
    [
        (
            "python",
            "x = f('a',\n 'b')",
            '"""Mine."""\nimport os\nx = f(f"#{y}", r\'\'\'\n\'\'\',)\n"note" # it\'s',
        ),
        ("cpp", "if (a) cout << 'x';", '#include <map>\nif (a) { /* " */ std::cout << "//"; }'),
        ("java", "int a = 'x';", 'import java.util.*;\nprivate final int a = """\n//"""; // done'),
        ("javascript", "var a = s.split('x')", "const a = s.split(/['\"]/g); /** `x */"),
    ],
)
def test_comments_imports_and_wording_are_no_tokens(language, plain, dressed):
    expected, found = (
        [word for word, _, _ in tokenise(text, LANGUAGES[language])] for text in (plain, dressed)
    )
    assert found == expected


@given(st.text("ab1 \n\"'`/*#\\(={ż"), st.sampled_from(BUILT_IN_LANGUAGES))
def test_broken_source_gives_tokens_in_order(text, language):
    offsets = [offset for _, _, span in tokenise(text, language) for offset in span]
    assert offsets == sorted(offsets)
