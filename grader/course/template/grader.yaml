# yaml-language-server: $schema=schemas/course.schema.json
# Settings for the whole course. An exercise can set `limits` and `compare` again.
format: 1
title: My course
locale: en        # the language that students read: en or pl
limits:
  time: 2         # CPU seconds for each case
  memory: 256     # MiB
