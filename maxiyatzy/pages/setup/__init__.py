"""Pages that configure a new game or resume a suspended one."""
