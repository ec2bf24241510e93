"""The Python side of the web front end, for phones and the browser edition."""
