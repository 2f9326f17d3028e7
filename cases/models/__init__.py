"""The tables. Import each from its own module."""

from cases.discovery import modules_of

modules_of(__name__)
