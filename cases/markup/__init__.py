"""Marking up a recording: whose speech is whose, what to leave out, transcripts and notes."""
