"""The science, as plain functions and frozen dataclasses on NumPy arrays."""
