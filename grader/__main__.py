"""Where `grader` and `python -m grader` start."""

import gc

# Importing and grading make many small objects and hardly any cycles.
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def start() -> None:
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    from grader.cli.main import main

    try:
        main()
    finally:
        # Spares the interpreter its last collections, a tenth of a short command's time.
        gc.freeze()


if __name__ == "__main__":
    start()
