"""Pages that send and receive challenges and share a finished score sheet."""
