"""Pages for settings, export and import, and save-file dialogs."""
