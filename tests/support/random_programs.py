"""Unrelated programs in every language, and disguised copies of them. They parse, but mean nothing."""

import random

BRACED = ("  return {};\n}}\n", "  {} = {};\n", "//")
C_LIKE = ("#include <stdio.h>\n{}", "int {}(int {}, int {}) {{\n", *BRACED)
# Extension, whole file, a function's head and foot, a statement, the comment sign.
SHAPES = {
    "python": ("py", "{}", "def {}({}, {}):\n", "    return {}\n", "    {} = {}\n", "#"),
    "c": ("c", *C_LIKE),
    "cpp": ("cpp", *C_LIKE),
    "java": ("java", "class Main {{\n{}}}\n", "static int {}(int {}, int {}) {{\n", *BRACED),
    "javascript": ("js", "{}", "function {}({}, {}) {{\n", *BRACED),
}


def file_name(language):
    return f"task.{SHAPES[language][0]}"


def program(seed, language="python", disguise=None, functions=3):
    """Each `disguise` gives the same program other names, comments, layout and order."""
    _, whole, head, foot, statement, comment = SHAPES[language]
    author, copier = random.Random(seed), random.Random(disguise)
    parts = []
    for number in range(functions):
        names = ("a", "b") if disguise is None else (f"wynik{disguise}_{number}", f"żółw{disguise}")
        part = head.format(f"f{number}{disguise or ''}", *names)
        for _ in range(5):
            terms = [author.choice([*names, str(author.randrange(20))]) for _ in range(4)]
            value = "".join(f"{term} {author.choice('+-*%')} " for term in terms) + author.choice(names)
            if disguise is not None:
                value = f"({value.replace(' ', '')})"
                part += f"\n    {comment} it's my own step {copier.random()}\n"
            part += statement.format(author.choice(names), value)
        parts.append(part + foot.format(names[0]))
    return whole.format("\n".join(parts if disguise is None else reversed(parts)))
