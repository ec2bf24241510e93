"""Development tools that generate the files in models/ and docs/. They are not shipped."""
