"""Exporting a case as one bundle, and checking and recomputing such a bundle anywhere."""
