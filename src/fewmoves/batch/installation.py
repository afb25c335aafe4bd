"""Tells whether another machine has the same fewmoves as this one."""

from collections.abc import Callable


def fingerprinter() -> Callable[[], str | None]:
    """A nested function travels with its code, so it runs where fewmoves is missing too."""

    def fingerprint() -> str | None:
        import glob
        import hashlib
        import importlib.metadata
        import importlib.util
        from pathlib import Path

        spec = importlib.util.find_spec("fewmoves")
        if spec is None or spec.origin is None:
            return None
        # Checkouts share a version number, so the source counts too.
        folder, digest = Path(spec.origin).parent, hashlib.sha256()
        for name in sorted(glob.glob("**/*.py", root_dir=folder, recursive=True)):
            digest.update((folder / name).read_text("utf-8").encode())
        versions = [found.version for found in importlib.metadata.distributions(name="fewmoves")]
        return " ".join([*versions[:1], f"({digest.hexdigest()[:8]})"])

    return fingerprint


def describe(fingerprint: object, ours: str | None) -> str:
    if isinstance(fingerprint, str):
        return f"has fewmoves {fingerprint}, and not {ours}"
    return (
        "has no fewmoves" if fingerprint is None else f"cannot name its fewmoves: {fingerprint!r}"
    )
