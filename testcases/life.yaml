title: Game of Life
chapter: Life
difficulty: medium
tags: [grids, simulation, nested loops]
statement: |
  John Conway's Game of Life is played on a board of square cells, each alive or dead. A cell's
  neighbours are the eight cells that touch it by a side or a corner. In every generation, all
  cells change at the same moment:

  - a living cell stays alive if it has two or three living neighbours, and otherwise dies;
  - a dead cell comes alive if it has exactly three living neighbours.

  Everything outside the board is dead, and stays dead.

  **Input.** The first line holds `n`, `m` and `k`. Then come `n` rows of `m` characters:
  `#` is a living cell and `.` a dead one.

  **Output.** The board after `k` generations: `n` rows of `m` characters, with no spaces.
constraints: |
  1 ≤ n, m ≤ 20 and 0 ≤ k ≤ 10
notes: |
  The visible cases come from [Nauka-Programowania](https://github.com/djeada/Nauka-Programowania),
  chapter 13, exercise 13.
compare:
  tolerance: 0.01
languages: [python, c, cpp, java, javascript]
grid:
  cells: ".#"
  input: |
    {rows} {columns} {step}
    {board}
  start: |
    ........
    ..#.....
    ...#....
    .###....
    ........
    ........
    ........
    ........
  max_size: 20
  max_step: 10
generator:
  file: life-generator.py
  count: 2
  seed: 2
mistakes:
  - file: mistakes/life-in-place.py
    advice: >-
      You seem to change the board while you are still counting neighbours on it.
      Write the next generation into a new board, and copy each row, not only the list of rows.
  - file: mistakes/life-wraps.py
    advice: >-
      Your board seems to wrap round at the top and the left. In Python, index -1 means the last
      item, so check that a neighbour's row and column are at least 0.
  - file: mistakes/life-zero-steps.py
    advice: You seem to make one step even when k is 0. Then the board must be printed unchanged.
cases:
  # The nine visible cases are the example and the tests of "Gra w życie: k pokoleń" in
  # Nauka-Programowania (github.com/djeada/Nauka-Programowania), chapter 13, exercise 13. The names are ours.
  - name: blinker
    input: |
      5 5 1
      .....
      ..#..
      ..#..
      ..#..
      .....
    output: |
      .....
      .....
      .###.
      .....
      .....
    hint: All cells change at the same moment.
  - name: block
    input: |
      4 4 3
      ....
      .##.
      .##.
      ....
    output: |
      ....
      .##.
      .##.
      ....
  - name: blinker-two-steps
    input: |
      5 5 2
      .....
      ..#..
      ..#..
      ..#..
      .....
    output: |
      .....
      ..#..
      ..#..
      ..#..
      .....
  - name: lonely-cell
    input: |
      3 3 1
      ...
      .#.
      ...
    output: |
      ...
      ...
      ...
    hint: A cell without neighbours dies.
  - name: zero-steps
    input: |
      3 4 0
      #..#
      .##.
      #..#
    output: |
      #..#
      .##.
      #..#
    hint: After 0 generations the board is as it was.
  - name: glider
    input: |
      6 6 4
      ......
      .#....
      ..#...
      ###...
      ......
      ......
    output: |
      ......
      ......
      ..#...
      ...#..
      .###..
      ......
  - name: one-by-one
    input: |
      1 1 1
      #
    output: |
      .
  - name: corner
    input: |
      3 3 1
      ##.
      #..
      ...
    output: |
      ##.
      ##.
      ...
    hint: Cells outside the board are dead, and never come alive.
  - name: soup
    input: |
      5 6 3
      #..#.#
      .##..#
      #...#.
      ..##..
      #.#..#
    output: |
      ......
      ....##
      ....##
      ....##
      ......

  # Hidden cases have no `output`: reference/life.py answers them.
  - name: single-row
    hidden: true
    input: |
      1 20 2
      ######.###.#.#######

  # The cases from here on were proposed by `grader audit`.
  - name: two-columns
    input: |
      16 2 1
      ##
      ##
      ##
      ##
      ##
      ##
      ##
      ##
      ##
      ##
      ##
      ##
      ##
      ##
      ##
      ##
    hidden: true
  - name: largest-mixed
    input: |
      20 20 1
      ..#.#..##..#.#...##.
      .#.##.##.#.#.##.....
      #....#.....##.###...
      #..##..#....###.....
      #.#..##.#..#.#######
      #....##..##..###.##.
      ###.##.#.#.##.....#.
      .#.#.#...#...###..##
      ...###.##.#.#.#.##.#
      .#.#...##.##...#..##
      #.#...###.####..####
      .#####.##..##.#..#.#
      #.#####..#.###.#.###
      #.#.#...#.####....#.
      ..##.###..##..#.##.#
      ##.##.....##.##.##..
      #.##..##..##.##.....
      ###.#.##..##.#.####.
      #.####.##..###....#.
      ##.##.#..#.#######..
    hidden: true
  - name: largest-sparse
    input: |
      20 20 1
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
  - name: tall
    input: |
      20 10 1
      #..#...#.#
      .#....###.
      .##..#.##.
      #.####....
      #...#.....
      ...#..#.#.
      .....##.#.
      #.....#...
      ...#..#.#.
      #......#..
      #...##....
      #######..#
      ##....#...
      ..#####.#.
      ..#.##...#
      #..#....##
      #####.....
      #.#...#...
      ##.#.#####
      #.#.#####.
    hidden: true
  - name: wide
    input: |
      10 20 1
      .###.....######..#..
      .##.#..#....#.#.#..#
      ##.###......#...#.#.
      .....#.#.#...##..#..
      .##......#..#.#.#..#
      ......##.#.##.####.#
      .###.##..#.#...##..#
      #...#.#.#.#....###..
      #.....#.#.##.....#..
      .#...#..#.#.......#.
    hidden: true
  - name: largest-crowded
    input: |
      20 20 1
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
  - name: still-changing
    input: |
      14 19 9
      ..#........#.#...#.
      #...#........##.##.
      ...........##......
      ..##.....##........
      ###.#.........#....
      .#.#.......###...##
      ..#.....#....#..#..
      ....#.###.#....#...
      .........#..#.#....
      ##.......#....#.#..
      ###....#....#...##.
      #.##.#.........##..
      .#....#..#..#.#..#.
      ..#....#.#..###.#..
    hidden: true
  - name: settles
    input: |
      20 20 10
      #############.######
      ####.#######.###.###
      ##.##.############.#
      #.##.#####..##.###..
      ####.######.####.##.
      #.#.################
      ###############.####
      ####################
      #.#####.###.######.#
      #########..###.##.##
      .#..################
      ###.#####..########.
      ######.###.#########
      ##.##..#.#.#########
      ##.##########.######
      ###.####..##.##.####
      ##...###.##.######..
      #####..##...###.##..
      #####..#.###.####.##
      ###.####.######.####
    hidden: true
  - name: two-rows
    input: |
      2 19 1
      ##..##.##...#....##
      ##.####....#.#.....
    hidden: true
  - name: cycle-from-the-start
    input: |
      5 6 9
      ......
      ..###.
      ......
      ......
      ......
    hidden: true
  - name: cycle-even
    input: |
      5 6 9
      #..###
      .##...
      #.#...
      ......
      #.....
    hidden: true
  - name: cycle-odd
    input: |
      5 6 10
      #..###
      .##...
      #.#...
      ......
      #.....
    hidden: true
  - name: single-column
    input: |
      20 1 1
      #
      #
      #
      #
      #
      #
      #
      #
      #
      #
      #
      #
      #
      .
      #
      #
      #
      #
      .
      .
    hidden: true
  - name: all-dead
    input: |
      4 4 1
      ....
      ....
      ....
      ....
    hidden: true
  - name: dies-out
    input: |
      4 4 10
      .#..
      #...
      ..#.
      .#..
    hidden: true
