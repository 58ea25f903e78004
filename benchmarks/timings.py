"""Times every feature through each interface, small and large, beside its baseline or floor.

python benchmarks/timings.py ROOT DATA

ROOT is a clone of PentoRef, and DATA the folder with photos/. Run it on an idle machine.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root")
    parser.add_argument("data")
    options = parser.parse_args()
    runs = {
        "Python: the resolver": ["resolver", options.root, "speed"],
        "Python: filter, finder and resolver": ["language", options.root, "speed"],
        "Python and topics: the detector": ["vision", "speed", "node"],
        "topics: speech": ["speech"],
        "topics: halting the arm": ["arm", "--picks=0"],
        "topics and command line: the graph": ["graph"],
        "bags": ["replay", options.root, "r6"],
    }
    failed = []
    for title, (module, *arguments) in runs.items():
        print(f"\n== {title}", flush=True)
        command = [sys.executable, Path(__file__).with_name(f"{module}.py"), *arguments]
        if subprocess.run(command, env={**os.environ, "PACTREF_DATA": options.data}).returncode:
            failed.append(module)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
