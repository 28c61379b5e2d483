"""Dask workers: the `executor` sends jobs to fit `members`, where `worker` runs them."""
