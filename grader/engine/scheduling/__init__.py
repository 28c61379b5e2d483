"""The `scheduler` feeds an `executor`, such as the `local` one, and reruns doubtful time-outs alone."""
