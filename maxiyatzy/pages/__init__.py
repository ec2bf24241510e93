"""Every page of the game as data. `route_registry.py` lists the pages; `core/nodes.py` defines their nodes."""
