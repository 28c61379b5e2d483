"""The `backend` starts each program cold, in a `job_object` that limits it."""
