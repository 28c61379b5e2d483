"""Notebooks as editors save them."""

import json

SAVED_OUTPUT = [{"output_type": "stream", "name": "stdout", "text": ["42\n"]}]


def notebook(*cells, outputs=SAVED_OUTPUT, **metadata):
    """A text cell, and then these code cells: so the first of them is cell 2."""
    code = [
        {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": outputs, "source": lines}
        for lines in (cell.splitlines(True) for cell in cells)
    ]
    text = {"cell_type": "markdown", "metadata": {}, "source": ["# Zadanie żółć\n", "Write `double`."]}
    return json.dumps({"cells": [text, *code], "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})
