draft: true
cases: not written yet
