"""Python ports as people write them: reading them, and running only their definitions."""
