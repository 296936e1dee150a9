"""What the operator chooses when starting a capsule."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    """Named as the options are; docs/commands.md explains them."""

    hostname: str = "localhost"
    base_path: str = ""
    timezone: str | None = None  # None keeps the stored zone
    rate_limit: int = 300
    signup_limit: int = 10
    site: Path | None = None
    public_port: int | None = None
    log_addresses: bool = False
    no_xarkle: bool = False
    no_remarks: bool = False
    title: str = "Daily Farkle"
    contact: str = ""
    key: Path | None = None  # the file that --keyfile or --certfile names
    demo: bool = False
