"""Trusting the operator's own certificate authority, besides the public ones."""

import os
import ssl
from pathlib import Path

from service.settings import Settings, SettingsError, variable


def trust(settings: Settings) -> None:
    """OpenSSL and requests each read a variable, which covers every client. Call this before any is imported."""
    if not (own := settings.ca_certificate):
        return
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(own)
    except OSError as error:
        why = "it holds no certificate in PEM form" if isinstance(error, ssl.SSLError) else error.strerror
        raise SettingsError(f"{variable('ca_certificate')}: {own} cannot be used: {why}.") from None
    import certifi

    sources = [ssl.get_default_verify_paths().cafile, certifi.where(), str(own)]
    bundle = settings.data_dir.absolute() / "trusted.pem"
    bundle.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = bundle.with_suffix(f".{os.getpid()}")
    draft.write_bytes(b"\n".join(Path(source).read_bytes() for source in sources if source))
    draft.replace(bundle)
    os.environ["SSL_CERT_FILE"] = os.environ["REQUESTS_CA_BUNDLE"] = str(bundle)
