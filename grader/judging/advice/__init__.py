"""Why a run did not end well: `diagnoses` names the cause, `exceptions` words it for a beginner."""
