import signal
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
    node = graph.processes.running.pop("disfluency")
    for _ in range(100_000):
        node.send_signal(signal.SIGINT)
    # Python gives up its handlers as it exits, so a late signal may be what ends it.
    assert node.wait(30) in (0, -signal.SIGINT)
    assert "Traceback" not in graph.log()
