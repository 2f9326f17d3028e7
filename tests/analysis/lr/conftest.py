import json

import numpy as np
import pytest


@pytest.fixture(scope="session")
def published(shared):
    return json.loads((shared / "reference" / "lr" / "expected.json").read_text())


@pytest.fixture
def trials():
    """Scores of 30 speakers with two recordings each, some of them easier than others."""
    rng = np.random.default_rng(0)
    speakers = np.array([(a, b) for a in range(30) for b in range(30)] * 2)
    same = speakers[:, 0] == speakers[:, 1]
    ease = rng.normal(0, 0.4, 30)
    return rng.normal(size=len(same)) + same * (3 + ease[speakers[:, 0]]), same, speakers
