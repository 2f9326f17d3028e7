"""A case's Conditions step, and the lab's saved recipes and sounds."""
