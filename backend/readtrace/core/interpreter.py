import gc


def settle_in() -> None:
    """For a server or a worker, once it has imported all that it needs."""
    gc.freeze()
    gc.set_threshold(10_000)  # or the requests that wait for a commit outlive several collections
