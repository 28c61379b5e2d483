format: 1
title: KEEP-course-title
locale: pl
legacy_encoding: cp1252
python: python
readable: [shared-data]
grade_bands: {A: 90, B: 40.5%, F: 0}
compare: {whitespace: normalize, tolerance: 0.01, relative_tolerance: 1e-6, ignore_case: true}
limits: {time: 3, memory: 128, output: 0.05, disk: 8, processes: 1}
time_factors: {python: 2}
strict: true
setup: DATA = [9, 4, 7]
forbid: [eval]
require: []
languages:
  ruby:
    name: Ruby
    extensions: [.rb]
    compile: [ruby, -c, "{entry}"]
    run: ruby {entry}
    install: Ruby
    time_factor: 1.5
    runtime_memory: 64
