"""Knowing a population: correlations, the map of its voices, and how its measures agree."""
