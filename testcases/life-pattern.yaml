title: What becomes of a pattern?
chapter: Life
difficulty: hard
tags: [simulation, sets, dictionaries]
statement: |
  A pattern lives by Conway's rules on a plane **without edges**, so it may leave the rectangle
  that it is drawn in. The drawing is generation 0. Look at generations 0, 1, ..., `k` in turn,
  and stop at the first that is empty, or that has the same shape as an earlier one. A shape may
  have moved, but not turned.

  **Input.** The first line holds `n`, `m` and `k`. Then come `n` rows of `m` characters:
  `#` is a living cell and `.` a dead one. The rest of the plane is dead.

  **Output.** One line:

  | Print | When |
  |---|---|
  | `dies T` | generation `T` is empty |
  | `still life` | the shape is that of the generation before, in the same place |
  | `oscillator P` | the shape is that of `P` generations before, in the same place, and `P` > 1 |
  | `spaceship P DOWN RIGHT` | the shape is that of `P` generations before, moved by `DOWN` rows and `RIGHT` columns |
  | `unsettled` | none of this has happened by generation `k` |

  A move up or to the left is negative.
constraints: |
  1 ≤ n, m ≤ 13 and 0 ≤ k ≤ 30
generator:
  file: life-pattern-generator.py
  count: 4
cases:
  - name: glider
    input: |
      3 3 10
      .#.
      ..#
      ###
    output: |
      spaceship 4 1 1
  - name: block
    input: |
      2 2 5
      ##
      ##
    output: |
      still life
  - name: blinker
    input: |
      1 3 5
      ###
    output: |
      oscillator 2
    hint: The pattern needs room outside its drawing.
  - name: toad
    input: |
      2 4 2
      .###
      ###.
    output: |
      oscillator 2
    hint: Generation k itself counts.
  - name: pentadecathlon
    input: |
      3 10 30
      ..#....#..
      ##.####.##
      ..#....#..
    output: |
      oscillator 15
  - name: r-pentomino
    input: |
      3 3 30
      .##
      ##.
      .#.
    output: |
      unsettled
  - name: domino
    input: |
      1 2 3
      ##
    output: |
      dies 1
  - name: becomes-a-block
    input: |
      2 2 4
      ##
      #.
    output: |
      still life
    hint: The shape that comes back need not be the first one.
  - name: lightweight-spaceship
    hidden: true
    input: |
      4 5 8
      .#..#
      #....
      #...#
      ####.
  - name: glider-going-up
    hidden: true
    input: |
      3 3 4
      ###
      ..#
      .#.
  - name: spaceship-going-down
    hidden: true
    input: |
      5 4 12
      .#.#
      #...
      #...
      #..#
      ###.
  - name: glider-too-soon
    hidden: true
    input: |
      3 3 3
      .#.
      ..#
      ###
  - name: empty
    hidden: true
    input: |
      2 3 0
      ...
      ...
  - name: pulsar
    hidden: true
    input: |
      13 13 6
      ..###...###..
      .............
      #....#.#....#
      #....#.#....#
      #....#.#....#
      ..###...###..
      .............
      ..###...###..
      #....#.#....#
      #....#.#....#
      #....#.#....#
      .............
      ..###...###..
  - name: glider-after-a-spark
    hidden: true
    input: |
      6 9 12
      #........
      .........
      .........
      .......#.
      ......#..
      ......###

  # The cases from here on were proposed by `grader audit`.
  - name: single-column
    input: |
      13 1 1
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
    hidden: true
  - name: single-row
    input: |
      1 13 30
      .###........#
    hidden: true
  - name: still-changing
    input: |
      4 5 30
      .....
      ..#.#
      .#.#.
      ##.#.
    hidden: true
  - name: still-changing-2
    input: |
      12 2 29
      #.
      ##
      .#
      #.
      ##
      #.
      ##
      .#
      ..
      .#
      ##
      ##
    hidden: true
  - name: two-columns
    input: |
      6 2 1
      #.
      .#
      #.
      #.
      ##
      ##
    hidden: true
  - name: two-rows
    input: |
      2 13 1
      #..##.#...###
      ...#....#.#..
    hidden: true
  - name: wide
    input: |
      7 13 1
      .#...###.##..
      ..##....#....
      .#.#.##.#....
      #.#..#.......
      ##...#.#..#..
      ..##.........
      #.....#.....#
    hidden: true
  - name: tall
    input: |
      13 7 1
      #...##.
      ###...#
      #.#...#
      ..#.#.#
      #.#....
      #......
      #.#...#
      ..#...#
      .......
      ##..#..
      ..#..#.
      #.###.#
      #.#...#
    hidden: true
  - name: largest-sparse
    input: |
      13 13 1
      ##...........
      #..#.........
      ..#........#.
      .#.#.#.##.##.
      ...##...#....
      #...#....#..#
      ....#.#.##...
      .........#...
      .....#....#..
      ..#.##.#.#...
      ...#..#..#...
      #..#......#.#
      #.#.#...#..#.
    hidden: true
  - name: largest-mixed
    input: |
      13 13 1
      .#.#...#.....
      .##.###...##.
      .#.###....###
      #######.....#
      #.##.##....#.
      ###.....###..
      #...#.##..###
      ...###..#....
      ##..#...#...#
      .##..#..#....
      #.#..#..#.#..
      #..##.##.##.#
      #.#.##.#.##..
    hidden: true
  - name: largest-crowded
    input: |
      13 13 1
      #####.##.####
      #..#.######.#
      ###.#########
      ###.####.####
      ###.#########
      .###.#.#####.
      ##.#####.#.##
      ####.##.###.#
      .#.##########
      #########...#
      ####.##.####.
      #.###..##..#.
      ####.##.#..##
    hidden: true
  - name: all-dead
    input: |
      4 4 1
      ....
      ....
      ....
      ....
    hidden: true
  - name: rare-turn
    input: |
      13 1 28
      .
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
    hidden: true
