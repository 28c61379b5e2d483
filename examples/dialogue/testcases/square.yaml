title: Ask until it is a number
statement: |
  Ask for a whole number, with the word "number" in your question. If the answer is anything else, ask again.
  Then print its square, in your own words, and end.
cases:
  - name: at-once
    dialogue:
      - expect: number
      - send: 7
      - expect: 49
      - exit
  - name: asks-again
    hint: Put the question in a loop, and catch the ValueError of int().
    dialogue:
      - expect: number
      - send: cat
      - waits
      - send: -5
      - expect: 25
      - exit
