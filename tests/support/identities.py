"""Real client certificates, odd ones included."""

import secrets
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def client_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


class Identity:
    def __init__(self, folder, name="tester", starts=-400, ends=400, key=None, edit=None):
        """Dates are days from now. `edit` rewrites the DER, whose signature nobody checks."""
        key = key or ec.generate_private_key(ec.SECP256R1())
        subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
        now = datetime.now(UTC)
        der = (
            x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
            .not_valid_before(now + timedelta(days=starts))
            .not_valid_after(now + timedelta(days=ends))
            .sign(key, hashes.SHA256())
            .public_bytes(serialization.Encoding.DER)
        )
        self.der = edit(der) if edit else der
        self.certfile = folder / f"{secrets.token_hex(8)}.crt"
        self.keyfile = self.certfile.with_suffix(".key")
        self.certfile.write_text(ssl.DER_cert_to_PEM_cert(self.der))
        self.keyfile.write_bytes(
            key.private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.PKCS8,
                serialization.NoEncryption(),
            )
        )
        self.context = client_context()
        self.context.set_ciphers("DEFAULT:@SECLEVEL=1")
        self.context.load_cert_chain(self.certfile, self.keyfile)
