"""Figures for pages and reports. Each takes plain arrays and returns a matplotlib Figure."""
