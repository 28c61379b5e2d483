title: Life on hexagons and triangles
chapter: Life
difficulty: hard
tags: [grids, simulation, geometry]
statement: |
  Cells need not be squares. Here a cell's neighbours are all the cells that touch it, by a side
  or a corner. Rows and columns are counted from 0, and `o` below marks the neighbours of `X`.

  **Hexagons** have 6 neighbours. Odd rows stand half a cell to the right. A dead cell is born
  with 2 living neighbours; a living cell survives with 3 or 4.

  ```
  X in an even row    X in an odd row
      o o .               . o o
      o X o               o X o
      o o .               . o o
  ```

  **Triangles** have 12 neighbours. A triangle points up where row + column is even, and down
  elsewhere. A dead cell is born with 4, 5 or 6 living neighbours; a living cell survives with 4 or 5.

  ```
  X points up         X points down
   . o o o .           o o o o o
   o o X o o           o o X o o
   o o o o o           . o o o .
  ```

  All cells change at the same moment. Everything outside the board is dead, and stays dead.

  **Input.** The first line is `hexagons` or `triangles`; the second holds `n`, `m` and `k`.
  Then come `n` rows of `m` characters: `#` is a living cell and `.` a dead one.

  **Output.** The board after `k` generations, written in the same way.
constraints: |
  1 ≤ n, m ≤ 15 and 0 ≤ k ≤ 10
grid: true
generator:
  file: life-tiles-generator.py
  count: 4
cases:
  - name: hexagon-pair
    input: |
      hexagons
      3 4 1
      ....
      .##.
      ....
    output: |
      ..#.
      ....
      ..#.
    hint: Row 1 is odd, so it stands half a cell to the right.
  - name: hexagon-pair-in-even-row
    input: |
      hexagons
      4 4 1
      ....
      ....
      .##.
      ....
    output: |
      ....
      .#..
      ....
      .#..
  - name: hexagon-soup
    input: |
      hexagons
      5 6 3
      .#.##.
      ##..#.
      .###..
      #..#.#
      .##...
    output: |
      .##..#
      ##....
      #.....
      ##.#..
      .##..#
  - name: triangle-ring
    input: |
      triangles
      4 7 1
      .......
      ..###..
      ..###..
      .......
    output: |
      .......
      .#####.
      .#####.
      .......
    hint: Cells that share only a corner are neighbours too.
  - name: triangle-row
    input: |
      triangles
      3 7 1
      .......
      .#####.
      .......
    output: |
      ..#.#..
      ...#...
      ...#...
  - name: triangle-soup
    input: |
      triangles
      4 8 3
      .#.##..#
      ##..#.#.
      .###...#
      #..#.##.
    output: |
      ..#.....
      ....###.
      ###.###.
      ..#.#..#

  # The cases from here on were proposed by `grader audit`.
  - name: no-steps
    input: |
      triangles
      15 1 0
      #
      #
      .
      .
      #
      #
      #
      #
      #
      #
      .
      #
      #
      .
      .
    hidden: true
  - name: largest-mixed
    input: |
      hexagons
      15 15 1
      .#.#####..##.##
      ..####.####.#.#
      .##.....#....#.
      ....##.###...#.
      .##..#....###..
      ...#.#..##.#..#
      .########....##
      ..##..###.##.##
      #.##.#.#.##....
      .#..#.#.#...#..
      .###..##...###.
      ##.#.#.#.##.#.#
      .#...##.##...#.
      .###.#...###.##
      ##..####.#####.
    hidden: true
  - name: largest-crowded
    input: |
      hexagons
      15 15 1
      .#.######.##.##
      ###.#.#####.###
      #######..####.#
      ####.##########
      #####.#.#######
      #.#####..###.#.
      #######.##.##.#
      .#.############
      ######.########
      .#######.######
      ###############
      ###########.###
      ##..###..######
      ############.#.
      ########.##.#.#
    hidden: true
  - name: largest-sparse
    input: |
      triangles
      15 15 1
      ...#..###.#...#
      ..#.#...#.#....
      .........##.#..
      ..##...#.#.....
      .......##.#..#.
      ..#..####..#...
      ..#...#......#.
      ..#.#..#.#.#...
      ....###.#...#..
      ....#.##..#....
      ....#.....#..##
      ..###...##.#...
      .....#.#...#...
      .......#.#....#
      .##.#.#...#....
    hidden: true
  - name: still-changing
    input: |
      triangles
      10 14 9
      ......#....##.
      .#####...#####
      #.#.##...#..#.
      .##...........
      #.#...##.##..#
      #.#.###.....##
      ....#..##.#.#.
      #...#..#####..
      ....##.#..##.#
      .##.#....#....
    hidden: true
  - name: tall
    input: |
      triangles
      15 8 1
      #.##....
      #..###.#
      .#..####
      ###...#.
      .#...#..
      #.#.####
      #..#####
      ..##..#.
      .##..###
      #..#.#..
      #.#.#..#
      ##.##...
      #..#..##
      #..#...#
      .#.#....
    hidden: true
  - name: cycle-from-the-start
    input: |
      hexagons
      6 6 9
      ......
      ....#.
      ...#..
      ......
      #.....
      .#....
    hidden: true
  - name: cycle-odd
    input: |
      hexagons
      6 6 9
      .#....
      #.#.##
      ######
      .#...#
      #....#
      .#..##
    hidden: true
  - name: cycle-even
    input: |
      hexagons
      6 6 10
      .#....
      #.#.##
      ######
      .#...#
      #....#
      .#..##
    hidden: true
  - name: all-alive
    input: |
      hexagons
      13 15 1
      ###############
      ###############
      ###############
      ###############
      ###############
      ###############
      ###############
      ###############
      ###############
      ###############
      ###############
      ###############
      ###############
    hidden: true
  - name: two-rows
    input: |
      triangles
      2 15 1
      ##.##.####....#
      #..#.###.#.#.##
    hidden: true
  - name: two-columns
    input: |
      hexagons
      15 2 1
      ..
      #.
      #.
      ..
      ..
      .#
      ##
      ..
      ##
      .#
      ##
      ..
      .#
      ..
      #.
    hidden: true
  - name: settles
    input: |
      triangles
      5 5 10
      ..#..
      #.##.
      ..##.
      .#...
      ...#.
    hidden: true
  - name: single-row
    input: |
      triangles
      1 15 1
      .....#.######..
    hidden: true
  - name: single-column
    input: |
      hexagons
      15 1 1
      #
      .
      #
      #
      #
      #
      .
      .
      #
      #
      .
      #
      #
      #
      .
    hidden: true
  - name: dies-out
    input: |
      hexagons
      3 2 10
      #.
      ##
      #.
    hidden: true
  - name: all-dead
    input: |
      hexagons
      4 4 1
      ....
      ....
      ....
      ....
    hidden: true
