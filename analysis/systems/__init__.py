"""Comparison systems: each turns a recording into a vector, and two vectors into a score."""
