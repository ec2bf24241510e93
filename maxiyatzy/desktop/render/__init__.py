"""Rendering: quality levels, shaders, lighting, the camera and model loading."""
