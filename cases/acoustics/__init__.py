"""A case's acoustic measures: running them, reading them and reviewing their tokens."""
