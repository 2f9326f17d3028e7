"""Frames and vectors computed from one recording, and the mixtures that model them."""
