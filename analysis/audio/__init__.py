"""The one door for audio: decoding, speech detection and triage."""
