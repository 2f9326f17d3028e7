"""A consistent, verified copy of the whole lab, in a form that any database can load."""
