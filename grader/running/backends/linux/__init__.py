"""The `backend` probes the kernel, `confinement` makes the rules, and the `runner` forks warm children."""
