import os


def use_one_core() -> None:
    """Call before NumPy loads. Its pool of spinning threads costs more than it gains on our arrays."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
