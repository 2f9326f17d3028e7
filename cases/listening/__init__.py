"""Analysis by ear: listening forms, their raters, and the judgement drawn from them."""
