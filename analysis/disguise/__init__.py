"""Disguising a voice, and measuring how little that hides."""
