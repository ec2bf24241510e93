"""Operating-system integration: window, monitors, keyboard layouts, gamepads, audio device and speech."""
