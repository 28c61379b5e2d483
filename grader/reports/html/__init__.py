"""Pages that need no network: the `class_report`, `feedback` and `similarity`, from `templates/`."""
