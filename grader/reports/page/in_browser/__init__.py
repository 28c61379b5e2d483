"""Python that the page runs in Pyodide, which has only the standard library."""
