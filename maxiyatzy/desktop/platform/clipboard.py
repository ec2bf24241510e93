"""System clipboard access, which Panda3D doesn't provide."""


def paste_text() -> str:
    """Return the clipboard's text, or an empty string if it holds none."""
    import copykitten

    try:
        return copykitten.paste()
    except copykitten.CopykittenError:
        return ""


def copy_text(text: str) -> bool:
    """Write `text` to the clipboard and return whether that succeeded."""
    import copykitten

    try:
        copykitten.copy(text)
    except copykitten.CopykittenError:
        return False
    return True
