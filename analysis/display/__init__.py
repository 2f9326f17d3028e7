"""What the editor draws: waveforms, spectrograms and tracks for any stretch of a recording."""
