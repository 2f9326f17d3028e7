"""Acoustic-phonetic measures, and the models that turn them into scores."""
