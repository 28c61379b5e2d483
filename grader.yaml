# Settings for the whole course. An exercise in testcases/ may override `limits` and `compare`.
title: The Game of Life
limits:
  time: 1      # CPU seconds for each case
  memory: 256  # MiB
  output: 1    # MiB
# Python, C, C++, Java and JavaScript are built in. This is how to add another; `life` does not accept it.
languages:
  ruby:
    name: Ruby
    extensions: [.rb]
    run: [ruby, "{entry}"]
    install: Ruby (ruby-lang.org)
