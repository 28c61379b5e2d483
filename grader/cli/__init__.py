"""The command line. `main` loads one of the `commands`, which only translates to and from `app`."""
