"""One module a section. Each has `ORDER` and `build(draft) -> Section | None`.

`build` reads stored results only. It runs again whenever a draft is checked for staleness, so it
must be quick, and must give the same section until something in the case changes. A section that
draws on the others has `gather(draft, sections)` instead. Only those that set `IN_SHORT_REPORT`
appear when the material is unsuitable.
"""
