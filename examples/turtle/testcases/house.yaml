title: A house
statement: |
  Read a size, and draw a house with `turtle`, with its bottom left corner at (0, 0):

  - the wall is a square of that size;
  - the roof is a filled triangle on top of it, with three sides of that size;
  - the door stands in the middle of the floor, a fifth of the size wide and half the size high.

  Choose any colours.
cases:
  - {input: 100, draws: turtle}
  - {input: 160, draws: turtle, hidden: true}
