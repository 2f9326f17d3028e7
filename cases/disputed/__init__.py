"""Cases in which one of a few known people spoke a disputed stretch."""
