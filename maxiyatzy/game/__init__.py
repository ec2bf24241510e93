"""The active game: setups, commands, validation, transitions, events and views."""
