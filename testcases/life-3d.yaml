title: Life in three dimensions
chapter: Life
difficulty: hard
tags: [grids, simulation, sets]
statement: |
  The cells are now cubes in a box of `d` layers. A cube has 26 neighbours: all that touch it by
  a face, an edge or a corner. In every generation, all cells change at the same moment:

  - a living cell stays alive with 5, 6 or 7 living neighbours, and otherwise dies;
  - a dead cell comes alive with exactly 6.

  Everything outside the box is dead, and stays dead.

  **Input.** The first line holds `d`, `n`, `m` and `k`. Then come `d` layers. Each is an empty
  line, then `n` rows of `m` characters: `#` is a living cell and `.` a dead one.

  **Output.** The layers after `k` generations, with one empty line between them.
constraints: |
  1 ≤ d, n, m ≤ 7 and 0 ≤ k ≤ 6
notes: |
  This is Carter Bays's rule 5766. Many patterns of Conway's game, the glider among them, behave
  the same here when they are two layers thick.
generator:
  file: life-3d-generator.py
  count: 4
cases:
  - name: thick-blinker
    input: |
      2 3 3 1

      ...
      ###
      ...

      ...
      ###
      ...
    output: |
      .#.
      .#.
      .#.

      .#.
      .#.
      .#.
  - name: cube
    input: |
      2 2 2 3

      ##
      ##

      ##
      ##
    output: |
      ##
      ##

      ##
      ##
    hint: Each of the eight cells has seven living neighbours.
  - name: thick-glider
    input: |
      4 5 5 4

      .....
      .....
      .....
      .....
      .....

      .#...
      ..#..
      ###..
      .....
      .....

      .#...
      ..#..
      ###..
      .....
      .....

      .....
      .....
      .....
      .....
      .....
    output: |
      .....
      .....
      .....
      .....
      .....

      .....
      ..#..
      ...#.
      .###.
      .....

      .....
      ..#..
      ...#.
      .###.
      .....

      .....
      .....
      .....
      .....
      .....
  - name: flat
    input: |
      1 3 3 1

      ###
      #.#
      #..
    output: |
      ...
      .#.
      ...
  - name: birth-between-layers
    input: |
      3 3 3 1

      #.#
      ...
      #..

      ...
      ...
      ...

      ..#
      ...
      #.#
    output: |
      ...
      ...
      ...

      ...
      .#.
      ...

      ...
      ...
      ...
    hint: Cubes that share only a corner are neighbours too.

  # The cases from here on were proposed by `grader audit`.
  - name: two-rows
    input: |
      7 2 4 1

      ####
      ####

      ####
      ####

      ####
      ####

      ####
      ####

      ####
      ####

      ####
      ####

      ####
      ####
    hidden: true
  - name: wide
    input: |
      7 4 7 1

      #...##.
      ##.#...
      #.#.#..
      .###..#

      .#....#
      ##.#...
      #.##...
      .##.###

      ..#####
      #.#.##.
      ..#.#..
      .#..###

      .....##
      ...#...
      ...#...
      ##.####

      .#.....
      ...#...
      ...###.
      ..####.

      ###...#
      ##....#
      ...#...
      .#.#.##

      ###...#
      .#..##.
      ...##.#
      .###..#
    hidden: true
  - name: shallow
    input: |
      4 7 7 1

      ....#..
      .##.#..
      #.###..
      ..#....
      ...#..#
      #...#..
      ##..###

      .#.#..#
      ..##...
      .......
      ##.....
      .......
      #.#....
      ....###

      #.....#
      ....#.#
      ##.###.
      ...##.#
      ....#.#
      ..####.
      ##....#

      ###....
      .###...
      ....#.#
      ####..#
      #.#..#.
      ....#.#
      ##..#.#
    hidden: true
  - name: single-column
    input: |
      7 7 1 1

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
      #
      #
      .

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
      #
      .
      #
      #
    hidden: true
  - name: one-layer
    input: |
      1 7 7 1

      ###.###
      ..###.#
      ######.
      ###..##
      ###.###
      #.#..#.
      ..#####
    hidden: true
  - name: single-row
    input: |
      7 1 7 1

      .#.###.

      ######.

      .######

      .#.#..#

      .#.#.##

      .######

      .#####.
    hidden: true
  - name: no-steps
    input: |
      7 7 7 0

      ##....#
      #.#....
      ##.##..
      ...####
      #..#.##
      ..##..#
      ##.#...

      ######.
      ...#.##
      ..#.#.#
      #.##.#.
      #####..
      #######
      #....##

      ....#..
      #####.#
      #...#..
      .######
      #...#..
      .##..##
      ##..###

      #..##..
      .#####.
      ...#.#.
      #.##...
      .#.##.#
      .#.#...
      ..###..

      .###.#.
      ##.##.#
      #...#..
      .#...#.
      #..##.#
      #...##.
      ##..#.#

      .##.###
      ....##.
      #..####
      ##..#..
      ...#.##
      #..##.#
      #.##...

      #..#.#.
      .##.###
      #......
      ####..#
      ##.#.#.
      #..##..
      ####..#
    hidden: true
  - name: largest-sparse
    input: |
      7 7 7 1

      #.##..#
      ##.#...
      #..#.#.
      ..#.#..
      .......
      ....##.
      #....##

      ...#.#.
      .......
      ....##.
      #..#...
      #..####
      ..#....
      .#...#.

      .....#.
      ..#.#..
      #.#.#..
      .....##
      #.#...#
      ......#
      .##..#.

      .......
      #.....#
      ..##..#
      ##...##
      .#.....
      ...#.#.
      ..#....

      ......#
      .#....#
      .##.#.#
      ...#...
      ....#..
      ...#...
      #.....#

      .#...#.
      .#..##.
      ...##.#
      .#.#...
      #.#....
      .##....
      .####..

      #..##.#
      .#.#...
      ...#...
      .......
      ......#
      .......
      .#....#
    hidden: true
  - name: largest-mixed
    input: |
      7 7 7 1

      ..###..
      ####.##
      ..#.###
      ...#..#
      ...##..
      ##.#.##
      .#....#

      .##..#.
      .##.###
      #.#.#..
      ..#.#.#
      ##...##
      ....###
      .#.##..

      ..###.#
      .#.....
      #####..
      ..#...#
      .##...#
      #..##.#
      .#....#

      #..#..#
      ###.##.
      ..###.#
      ##.#.#.
      ###....
      .#.#..#
      #.#.###

      #...#..
      .#..##.
      ####..#
      .#####.
      ..#.###
      ##....#
      #.###..

      ##..###
      .#...##
      #.#.###
      ..#...#
      #.#.#..
      ##.#.##
      #.###..

      ###.##.
      #...###
      ...##..
      #....#.
      ..###.#
      .#.#.#.
      .###.#.
    hidden: true
  - name: tall
    input: |
      7 7 4 1

      #.#.
      ###.
      ....
      .##.
      ..##
      ....
      ##..

      ....
      ###.
      ....
      .##.
      ....
      #.#.
      ....

      ...#
      #.#.
      ....
      .##.
      #...
      .#.#
      ..#.

      ..##
      #..#
      .##.
      #...
      ..##
      .#..
      ..##

      .#..
      #..#
      ####
      #...
      #...
      ##..
      .#.#

      ##..
      #.#.
      ##.#
      .#..
      #..#
      ..#.
      #...

      #...
      .###
      .##.
      ...#
      .##.
      ....
      ##..
    hidden: true
  - name: largest-crowded
    input: |
      7 7 7 1

      #####.#
      #.#####
      ..#.###
      ###.###
      #.#####
      #######
      .####.#

      ######.
      #######
      ##.###.
      #.#####
      .##.###
      ##.#.##
      ####.##

      .###.#.
      #.#####
      #######
      #######
      ...####
      #.##.##
      ##.#.##

      #..##..
      #.####.
      ##.#..#
      ###.##.
      ##.###.
      ###..#.
      #####.#

      #######
      #######
      ######.
      #######
      #######
      #.#.##.
      .####.#

      ###.##.
      ###..#.
      ####.##
      ##.####
      ######.
      .######
      #.#.##.

      .###.##
      #..####
      #####.#
      ###.#.#
      #.##.#.
      #####..
      #...###
    hidden: true
  - name: two-columns
    input: |
      7 7 2 1

      .#
      .#
      #.
      ..
      #.
      ##
      #.

      #.
      ..
      .#
      #.
      .#
      ..
      .#

      ##
      .#
      ##
      ##
      ..
      ##
      #.

      #.
      ..
      ..
      ##
      ##
      ..
      ..

      ##
      ##
      ##
      ..
      #.
      #.
      ##

      ##
      ..
      .#
      ..
      ..
      ##
      #.

      ..
      .#
      #.
      ##
      .#
      ##
      #.
    hidden: true
  - name: settles
    input: |
      5 6 4 6

      .#.#
      ..#.
      ..#.
      ....
      .#..
      .##.

      ##..
      #..#
      #..#
      .#..
      ..#.
      .###

      ####
      ...#
      .###
      ##.#
      #.##
      ##..

      #..#
      #..#
      ##..
      ....
      ..#.
      .#.#

      ##.#
      ...#
      ###.
      .##.
      #...
      .##.
    hidden: true
  - name: dies-out
    input: |
      3 2 2 6

      .#
      ##

      ##
      ##

      ##
      ##
    hidden: true
  - name: all-dead
    input: |
      4 4 4 1

      ....
      ....
      ....
      ....

      ....
      ....
      ....
      ....

      ....
      ....
      ....
      ....

      ....
      ....
      ....
      ....
    hidden: true
  - name: uneven-box
    input: |
      5 1 4 4

      ###.

      #.##

      #.#.

      ####

      ####
    hidden: true
  - name: uneven-box-2
    input: |
      3 3 4 2

      ..##
      #..#
      ##..

      ####
      .###
      ...#

      #.#.
      ##.#
      #.#.
    hidden: true
