"""The page model: nodes, routes, actions, node builders, JSON serialization and screen-reader order."""
