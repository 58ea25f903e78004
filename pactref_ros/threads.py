import os


def use_one_core() -> None:
    """Call before NumPy loads. On small arrays its spinning threads cost more than they gain."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
