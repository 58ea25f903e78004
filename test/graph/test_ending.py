import signal
import time
from contextlib import suppress
from pathlib import Path


def shared_memory(process):
    """Its own segments, on which it holds a lock file open."""
    files = set()
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            files.add(link.readlink())
    return [file for file in files if file.match("/dev/shm/fast*_el") and "port" not in file.name]


def test_nodes_leave_no_shared_memory_behind(graph):
    graph.start(table={}, disfluency={})
    segments = [file for node in graph.processes.running.values() for file in shared_memory(node)]
    assert segments
    graph.processes.close()
    assert not [file for file in segments if file.exists()]


def test_a_burst_of_ctrl_c_ends_a_node(graph):
    graph.start(disfluency={})
    node, give_up = graph.processes.running["disfluency"], time.monotonic() + 30
    while node.poll() is None and time.monotonic() < give_up:
        node.send_signal(signal.SIGINT)
        time.sleep(1e-5)
    # Python gives up its handlers as it exits, so a late signal may be what ends it.
    assert node.poll() in (0, -signal.SIGINT)
    assert "Traceback" not in graph.log()
