"""Application assembly, the frame loop and crash handling."""
