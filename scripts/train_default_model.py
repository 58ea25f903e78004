"""Rebuilds the model that ships: `train_default_model.py ROOT`, with a clone of PentoRef."""

import sys
from pathlib import Path

from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.resolver.model import METHODS, SHIPPED
from pactref_ros.resolver.model_training import train_model

if __name__ == "__main__":
    train_model(read_corpus(Path(sys.argv[1])), *METHODS).save(SHIPPED)
