"""The capsule as a Jetforce application. `create_app` is public; docs/hosting.md shows its use."""

from os import PathLike

from jetforce import JetforceApplication

from capsule.app import spelling
from capsule.app.application import Application
from capsule.settings import Settings
from capsule.store.files.folder import DataFolder
from capsule.store.files.listening import Listening

__all__ = ["create_app"]


def create_app(
    data_dir: str | PathLike[str],
    *,
    hostname: str = Settings.hostname,
    base_path: str = Settings.base_path,
    timezone: str | None = None,
    rate_limit: int = Settings.rate_limit,
    signup_limit: int = Settings.signup_limit,
    site: str | PathLike[str] | None = None,
    public_port: int | None = None,
    log_addresses: bool = False,
    no_xarkle: bool = False,
    no_remarks: bool = False,
    title: str = Settings.title,
    contact: str = Settings.contact,
) -> JetforceApplication:
    """The game kept in `data_dir`. The keywords are the options of `farkle serve`."""
    settings = Settings(
        hostname=spelling.hostname(hostname),
        base_path=spelling.base_path(base_path),
        timezone=spelling.timezone(timezone) if timezone else None,
        rate_limit=rate_limit,
        signup_limit=signup_limit,
        site=spelling.path(site) if site else None,
        public_port=public_port,
        log_addresses=log_addresses,
        no_xarkle=no_xarkle,
        no_remarks=no_remarks,
        title=spelling.line(title) or Settings.title,
        contact=spelling.line(contact),
    )
    folder = DataFolder(spelling.path(data_dir))
    app = Application(folder, settings)
    Listening.note_mounted(folder)
    return app
