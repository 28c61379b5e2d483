"""Results as a `terminal` shows them, as `html`, and as `exports`; `formats` finds one by name."""
