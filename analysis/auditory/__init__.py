"""Analysis by ear: the forms as data, and the arithmetic of counts, typicality and agreement."""
