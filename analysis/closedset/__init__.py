"""Which of a few known people spoke a disputed stretch, after Enzinger and Morrison (2015)."""
