from pathlib import Path

import cv2
import pytest

cv2.setNumThreads(1)


@pytest.fixture
def scoring(monkeypatch):
    """Lets a test import the benchmarks' scoring of photographs and renders."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
