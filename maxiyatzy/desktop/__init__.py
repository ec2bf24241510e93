"""The desktop front end: user interface, 3D scene, renderer and platform integration."""
