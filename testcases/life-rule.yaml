title: Life under any rule
chapter: Life
difficulty: medium
tags: [grids, simulation, parsing]
statement: |
  Conway's game is one of many. A rule such as `B36/S23` lists the numbers of living neighbours
  with which a dead cell is **b**orn (3 or 6) and with which a living cell **s**urvives (2 or 3).
  Conway's own rule is `B3/S23`. `B36/S23` is called HighLife, and has a pattern that copies itself.

  A cell has eight neighbours, and all cells change at the same moment. Everything outside the
  board is dead, and stays dead under every rule.

  **Input.** The first line holds the rule, the second `n`, `m` and `k`. Then come `n` rows of
  `m` characters: `#` is a living cell and `.` a dead one.

  **Output.** The board after `k` generations.
constraints: |
  1 ≤ n, m ≤ 20 and 0 ≤ k ≤ 10. Each list of the rule holds digits from 0 to 8, in rising order,
  and may be empty.
grid: true
generator:
  file: life-rule-generator.py
  count: 4
cases:
  - name: highlife-birth
    input: |
      B36/S23
      3 3 1
      ###
      ...
      ###
    output: |
      .#.
      .#.
      .#.
    hint: The middle cell has six living neighbours.
  - name: conway
    input: |
      B3/S23
      3 3 1
      ###
      ...
      ###
    output: |
      .#.
      ...
      .#.
  - name: highlife-replicator
    input: |
      B36/S23
      11 11 10
      ...........
      ...........
      ...........
      .....###...
      ....#..#...
      ...#...#...
      ...#..#....
      ...###.....
      ...........
      ...........
      ...........
    output: |
      ...........
      ....#......
      ...##......
      ..#.#......
      .###.......
      ...........
      .......###.
      ......#.#..
      ......##...
      ......#....
      ...........
  - name: seeds
    input: |
      B2/S
      5 6 2
      ......
      ......
      ..##..
      ......
      ......
    output: |
      ..##..
      ......
      .#..#.
      ......
      ..##..
    hint: The list after S is empty, so no cell survives.
  - name: born-from-nothing
    input: |
      B0/S8
      3 4 1
      #...
      ....
      ....
    output: |
      ..##
      ..##
      ####
    hint: A dead cell with no living neighbour can be born too.
  - name: day-and-night
    hidden: true
    input: |
      B3678/S34678
      5 5 2
      #####
      ##.##
      #####
      ####.
      #####
  - name: no-births
    hidden: true
    input: |
      B/S03
      3 5 1
      #..##
      ...##
      .....

  # The cases from here on were proposed by `grader audit`.
  - name: single-row
    input: |
      B01345678/S0456
      1 20 9
      ....##..............
    hidden: true
  - name: single-column
    input: |
      B013567/S1257
      20 1 10
      #
      .
      .
      #
      #
      #
      .
      #
      .
      #
      .
      .
      #
      #
      #
      .
      #
      #
      #
      #
    hidden: true
  - name: no-steps
    input: |
      B2568/S145
      20 20 0
      #...#.#.###...##..##
      ..##...#..#....#..#.
      ###.#..##...##..##..
      ..###....#..#.#####.
      .#..#.#...#....#..#.
      #...#.##.#...#.##...
      #.#..###..#...#.##..
      ..##.#...###.####..#
      #..#..####..#####.#.
      ...##..#.#.###.##.#.
      ###....#..###..#..#.
      ####.##.###.##.....#
      .#....###.#..#.#....
      #####.##.#.##....#..
      ##.##.#.....#...#..#
      ..#..#.#....#...#.#.
      .##....##..#.#...#..
      .#...##.##...#..#...
      #...##..####...#..##
      .#..#.##.#.#.#..#...
    hidden: true
  - name: largest-crowded
    input: |
      B012578/S03458
      20 20 1
      #.######.####.######
      ######.####.#######.
      #########.###.#.####
      #.##.#####.#.######.
      ##.###.#.#.#########
      ##########...#####.#
      #.####.#.###..##..#.
      ####.##.#..####.##.#
      #.###.###..#.#####.#
      ####################
      .###############.#.#
      #..####.####.##.###.
      .#.####.####.#######
      ###..#######.#.##..#
      ##.###..#########.##
      ##.#.##.##.#.#####..
      #...#########.###...
      ..############.#####
      .#.###..##.#####..#.
      #.##.#.#####.#######
    hidden: true
  - name: largest-sparse
    input: |
      B026/S12478
      20 20 1
      ........#........#..
      #.#.#.##.##....##...
      #....#...#....#..#..
      ..#.#.##............
      #........#....#....#
      .##.#.#......#..#..#
      ...#..#......#.##.#.
      #...#..#...##.....#.
      .#.#.#.....#.......#
      .#............##...#
      ...##.......#....###
      .#.#.......##...#...
      #..#.......#.#..#...
      #.#....#.###.......#
      #.......#.....#.....
      #....#....#..##.#.##
      ....#...#.#....#....
      #...#...#.#..#...##.
      ...###.........##.#.
      .....#........#...##
    hidden: true
  - name: largest-mixed
    input: |
      B23567/S12367
      20 20 1
      ##.#.##..#.##.##.#.#
      .##.....#....#.....#
      #.###...#..##..#....
      ###.....#.#..##.#..#
      .########....##..##.
      .###.##.###.##.#.#.#
      #.....#..#.#.#...#..
      .###..##...###.##.#.
      #.#.##.#.#.#...##.##
      ...#..###.#...###.##
      ##..####.#####.##..#
      #.#..#.##.#####..#.#
      ##.#.####.#.#...#.##
      ##....#...##.###..##
      ..#.##.###.##.....##
      .##.##..#.##..##..##
      .##.....###.#.##..##
      .#.####.#.####.##..#
      ##....#.##.##.#..#.#
      ######..##.#####.###
    hidden: true
  - name: tall
    input: |
      B02368/S0
      20 10 1
      ##.##..##.
      .#.##.#.##
      ##....#...
      #........#
      ..#.#.....
      .##.#.#...
      ..#......#
      ..#.#.#...
      ...#..#...
      ##....####
      ###..###..
      ..#.....##
      ###.#...#.
      ##...##..#
      ....######
      #.....#.#.
      ..#...##.#
      .######.#.
      #####..#..
      ..#####...
    hidden: true
  - name: wide
    input: |
      B2348/S0348
      10 20 1
      #...##.#.#...##..#.#
      ..##..##..###.###.##
      #####.#.#..#..#.#...
      .###..#.###..###.##.
      ..####.....#..#.##..
      ##.###...#..#.######
      #.#.#...#.#.#.#####.
      ##.####.....###.##.#
      ###########.#.#...##
      #.#.#..####.........
    hidden: true
  - name: two-columns
    input: |
      B02467/S02678
      20 2 1
      ..
      .#
      ##
      ..
      .#
      #.
      #.
      .#
      #.
      ##
      ..
      #.
      ..
      ..
      ..
      ..
      ..
      ..
      #.
      ..
    hidden: true
  - name: cycle-odd
    input: |
      B0168/S02345
      4 6 9
      ..###.
      .#.##.
      ....#.
      ..#...
    hidden: true
  - name: two-rows
    input: |
      B01567/S02467
      2 20 1
      #...#....#.#...#.#.#
      .#...###.#.....#.##.
    hidden: true
  - name: dies-out
    input: |
      B01357/S1246
      1 4 9
      .#.#
    hidden: true
  - name: all-dead
    input: |
      B/S
      4 4 1
      ....
      ....
      ....
      ....
    hidden: true
  - name: all-alive
    input: |
      B012345678/S012345678
      4 4 1
      ####
      ####
      ####
      ####
    hidden: true
