"""The web page's message protocol and client logic, shared by phones and the browser edition."""
