"""The value types that the save file stores, and those that its queries return. Nothing here uses SQL."""
