format: 1
title: Every key
locale: pl
legacy_encoding: cp1252
python: .venv/bin/python
readable: [shared-data]
grade_bands: {"5": 90, "3": 50.5, "1": 0}
compare: {tolerance: 0.5, relative_tolerance: 1e-6}
limits: {time: 3, memory: 512}
time_factors: {java: 3}
strict: true
setup: import math
forbid: [eval]
require: []
languages:
  c:
    compile: gcc -Wall -o {binary} {sources}
  ruby:
    name: Ruby
    extensions: [.rb]
    compile: [ruby, -c, "{entry}"]
    run: ruby {entry}
    install: Ruby
    time_factor: 1.5
    runtime_memory: 64
