"""The REST API: a thin door onto the same functions as the pages."""
