"""Annotation files: Praat TextGrid, ELAN, RTTM and Audacity labels."""
