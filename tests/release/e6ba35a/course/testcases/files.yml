compare: {whitespace: any, tolerance: null, relative_tolerance: 0.01, ignore_case: false}
limits: {time: 2, memory: 256, output: 1, disk: 1, processes: 2}
time_factors: {python: 1.5}
cases:
  - args: '"my words.txt" copy.txt'
    files: {my words.txt: a b, spare.txt: {file: data/in.txt}}
    output: size 3
    output_files: {copy.txt: a b}
  - args: [in.txt, copy.txt]
    files: [data/in.txt]
    output_files: [copy.txt]
  - args: [absent.txt, copy.txt]
    output: ""
    exit_status: 3
