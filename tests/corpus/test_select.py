import numpy as np
import pytest

from zhcorpus.corpus.schema import is_validation


def test_one_article_in_200_is_for_validation():
    assert is_validation(np.arange(1_000_000)).mean() == pytest.approx(1 / 200, rel=0.05)
