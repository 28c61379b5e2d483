"""How a program starts: its `toolchain` on this computer, and the `launch` of one job."""
