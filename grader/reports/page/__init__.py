"""The self-check page: a static site that runs and judges Python in the browser."""
