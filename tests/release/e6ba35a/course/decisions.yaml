format: 1
files:
  - {student: chosen-version, exercise: double, file: double-new.py, reason: KEEP-file-reason}
scores:
  - {student: syntax-error, exercise: double, score: 1.5, reason: KEEP-points-reason}
  - {student: syntax-error, exercise: functions, score: 50%, reason: KEEP-percentage-reason}
dropped:
  - {exercise: functions, case: unclear, reason: KEEP-dropped-reason}
late:
  - {student: copy-of-correct, exercise: functions, penalty: 20%, reason: KEEP-late-reason}
  - {student: forgiven, exercise: double, penalty: 0.5}
