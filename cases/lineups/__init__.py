"""Voice line-ups: building one, testing it, putting it to a witness, and its record."""
