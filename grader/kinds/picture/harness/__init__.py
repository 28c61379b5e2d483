"""Records what a program draws, inside its own process."""
