def contents(folder):
    """Everything under a folder, for telling whether anything in it has changed."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
