"""Game-independent UI toolkit: panels, text, widgets, focus navigation and input events."""
