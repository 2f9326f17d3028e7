"""The report: one document model, its sections, its three formats, and its review."""
