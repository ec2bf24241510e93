"""Access to stored data: finished and suspended games, people, records, achievements and settings."""
