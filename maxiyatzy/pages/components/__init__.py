"""Nodes, base routes and actions that several pages share."""
