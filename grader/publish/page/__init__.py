"""The self-check page: a static site that runs and judges Python in the browser.

`site.site_files` makes it from `static/`, `exercise_data` and our own `python_sources`, which run
`in_browser`. `site_folder` writes it, and `preview` serves it.
"""
