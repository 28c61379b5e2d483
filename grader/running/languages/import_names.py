"""What a job's code imports, as far as its text shows. The browser page asks too."""

import re

from grader.model import Job

# Wherever it stands, even within a function.
_IMPORT = re.compile(r"\bfrom +([\w.]+) +import\b *(\([^)]*|[\w, ]*)|\bimport +([\w., ]+)", re.ASCII)
# pandas imports matplotlib only then.
_DRAWS = re.compile(r"\.(?:plot|plotting|hist|boxplot)\b")


def imported_by(job: Job) -> list[str]:
    """`from scipy import stats` gives `scipy.stats`. What this misses is imported by the program as usual."""
    sources = [job.program.files[name] for name in job.program.source_names]
    sources += [content for name, content in job.files.items() if name.endswith(".py")]
    text = "\n".join([b"\n".join(sources).decode(errors="replace"), *job.request])
    names = [
        ".".join(filter(None, [parent, *item.split()[:1]]))
        for parent, members, modules in _IMPORT.findall(text)
        for item in re.sub("#.*", "", members or modules).lstrip("(").split(",")
    ]
    if _DRAWS.search(text) and any(name.partition(".")[0] == "pandas" for name in names):
        names.append("matplotlib.pyplot")
    # Importing a `__main__` would run it.
    return [name for name in dict.fromkeys(names) if re.fullmatch(r"(?a)\w+(\.[^\W_]\w*)*", name)]
