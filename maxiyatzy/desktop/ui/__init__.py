"""The desktop user interface: panels, pages, and the translation of input into commands."""
