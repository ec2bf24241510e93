"""Translation of pointer, keyboard and gamepad input into commands."""
