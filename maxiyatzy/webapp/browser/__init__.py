"""The Python side of the browser edition, which `web/edition/` runs in Pyodide."""
