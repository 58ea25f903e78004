"""Rebuilds the network for English small talk: `train_talk_model.py FILE`.

FILE is the output of write_small_talk.py.
"""

import sys
from pathlib import Path

from pactref_ros.language.network_files import save_networks
from pactref_ros.language.taggers import TALK
from pactref_ros.language.talk_training import train_on_talk

if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text("utf-8").splitlines()
    save_networks(TALK / "en.npz", repairs=train_on_talk(lines, "en"))
