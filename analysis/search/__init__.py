"""Ranking the speakers of a corpus against a sample. A rank is a lead, never evidence."""
