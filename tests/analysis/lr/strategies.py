import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)


def joined(same, different):
    """Values and truth from one list a class."""
    return np.array([*same, *different], float), np.arange(len(same) + len(different)) < len(same)


def joined_lrs(same, different):
    values, truth = joined(same, different)
    with np.errstate(divide="ignore"):
        return np.log10(values), truth


_one_class = st.lists(st.integers(-600, 600).map(lambda n: n / 100), min_size=1, max_size=30)
labelled = st.builds(joined, _one_class, _one_class)
