"""YAML as teachers type it, with a line for every mistake.

`parsing` gives `nodes`, which are read as numbers, lists or exact `typed_text`. `dumping` writes a new
file, and `editing` changes one in place, quickly where `folding` hides what it leaves alone.
"""
