title: How crowded is the board?
chapter: Life
difficulty: easy
tags: [strings, arithmetic]
statement: |
  Work out what share of a board is alive.

  **Input.** The first line holds `n` and `m`. Then come `n` rows of `m` characters:
  `#` is a living cell and `.` a dead one.

  **Output.** For each row, one line with the percentage of its cells that are alive.
  Then one more line with the percentage for the whole board.
constraints: |
  1 ≤ n, m ≤ 20
notes: |
  Print two decimal places and no `%` sign. An answer within 0.01 of the expected one is right.
compare:
  tolerance: 0.01
generator:
  file: life-density-generator.py
  count: 4
cases:
  - name: glider
    input: |
      3 3
      .#.
      ..#
      ###
    output: |
      33.33
      33.33
      100.00
      55.56
  - name: empty
    input: |
      2 4
      ....
      ....
    output: |
      0.00
      0.00
      0.00
  - name: wide
    input: |
      2 7
      #.....#
      .#####.
    output: |
      28.57
      71.43
      50.00
    hint: A row has m cells, and the board has n × m.

  # The cases from here on were proposed by `grader audit`.
  - name: wide-2
    input: |
      8 13
      #############
      #############
      #############
      #############
      #############
      #############
      #############
      #############
    hidden: true
  - name: largest-sparse
    input: |
      20 20
      #.##..###.#...#..#.#
      ...#.#.............#
      #.#....##...#.#.....
      .......##.#..#...#..
      ####..#.....#...#...
      ...#...#.#..#.#.#...
      ....###.#...#......#
      .##..#........#.....
      #..##..###...##.#...
      .....#.#...#........
      ..#.#....#.##.#.#...
      #.......#.....#...#.
      ....#.#...#..#..##..
      ..##.#.#.#...#.#....
      .##.....####..#..##.
      #.#.#......#........
      ........#........#..
      ..#.#.#....##.......
      #..##.....#.#....#..
      ....#...#.#..#.##..#
    hidden: true
  - name: largest-crowded
    input: |
      20 20
      #####.##.#####..#.##
      ####.####.##########
      ##.####.#######.####
      #####.###.#.#####.##
      .#####.#.######.##.#
      ##.#.#.#############
      ######...#####.##.##
      ##.#.###..##..#.####
      .##.#..####.##.##.##
      #.###..#.#####.#####
      ################.###
      ############.#.##..#
      ###.####.##.###..#.#
      ###.####.##########.
      .#######.#.##..###.#
      ##..#########.####.#
      .##.##.#.#####..#...
      #########.###.....##
      ##########.#####.#.#
      ##..##.#####..#.#.##
    hidden: true
  - name: two-columns
    input: |
      19 2
      .#
      ..
      #.
      ..
      .#
      ##
      #.
      ##
      ..
      ..
      ##
      #.
      #.
      #.
      ..
      ..
      #.
      #.
      ##
    hidden: true
  - name: single-column
    input: |
      20 1
      .
      #
      .
      #
      .
      .
      .
      #
      .
      .
      .
      .
      .
      .
      #
      #
      .
      #
      #
      #
    hidden: true
  - name: single-row
    input: |
      1 20
      ####################
    hidden: true
  - name: all-dead
    input: |
      4 4
      ....
      ....
      ....
      ....
    hidden: true
