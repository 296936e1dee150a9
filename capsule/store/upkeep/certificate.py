"""The server's key and certificate. Browsers pin the key, so it is made once and kept."""

import hashlib
import ipaddress
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from shlex import quote

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes

from capsule.rules.days import EARLIEST
from capsule.store.faults import UnusableData, in_words
from capsule.store.files.drafts import replacing
from capsule.store.files.folder import DataFolder

# A fixed date, since a clock that runs ahead would make a certificate that is not valid yet.
_VALID_FROM = datetime(2020, 1, 1, tzinfo=UTC)
_LIFETIME = timedelta(days=36525)
_WARNING = timedelta(days=30)
_LONGEST_COMMON_NAME = 64
# These keys come with a hash of their own.
_Edwards = ed25519.Ed25519PrivateKey | ed448.Ed448PrivateKey


@dataclass(frozen=True)
class KeyPair:
    certificate: Path
    key: Path

    @classmethod
    def of(cls, folder: DataFolder) -> "KeyPair":
        return cls(folder.certificate, folder.key)

    def fault(self) -> str | None:
        """Why these files cannot be used, if they cannot."""
        problems, public_keys = [], []
        for read in (self.read_certificate, self._read_key):
            try:
                public_keys.append(read().public_key())
            except (UnusableData, OSError) as error:
                problems.append(in_words(error) if isinstance(error, OSError) else str(error))
        if not problems and public_keys[0] != public_keys[1]:
            return f"The key {self.key} does not match {self.certificate}."
        return " ; ".join(problems) or None

    def check(self) -> None:
        if fault := self.fault():
            raise UnusableData(fault)

    def provide(self, hostname: str, now: datetime) -> None:
        """Make whatever is missing, and add `hostname` to the certificate if it lacks it."""
        if not self.key.exists():
            pem = _pem(ec.generate_private_key(ec.SECP256R1()))
            # If two first starts race, both go on with the winner's key.
            with suppress(FileExistsError), replacing(self.key, overwrite=False) as draft:
                draft.write_bytes(pem)
        if not self.certificate.exists() or (self._self_signed() and hostname not in self.names()):
            self.renew(hostname, now)

    def complete(self) -> None:
        """Give a key that lacks a certificate one. A start adds the capsule's hostname to it."""
        if not self.certificate.exists():
            self.renew("localhost", EARLIEST)

    def renew(self, hostname: str | None, now: datetime) -> None:
        """Sign a new certificate with the same key, for `hostname` and the names it had."""
        names = [hostname] if hostname else []
        if self.certificate.exists():
            self.check()
            if not self._self_signed():
                raise UnusableData(f"{self.certificate} comes from an authority. Renew it there.")
            names += [name for name in self.names() if name != hostname]
        key = self._read_key()
        if not names:
            raise UnusableData("There is no hostname to put in the certificate: give --hostname.")
        if not isinstance(key, ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey | _Edwards):
            raise UnusableData(f"{self.key} is not an EC, RSA or EdDSA key. Renew with openssl.")
        common_name = x509.NameAttribute(x509.NameOID.COMMON_NAME, names[0][:_LONGEST_COMMON_NAME])
        subject = x509.Name([common_name])
        certificate = (
            x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
            .not_valid_before(_VALID_FROM)
            .not_valid_after(now + _LIFETIME)
            .add_extension(x509.SubjectAlternativeName(map(_general_name, names)), critical=False)
            .sign(key, None if isinstance(key, _Edwards) else hashes.SHA256())
        )
        pem = certificate.public_bytes(serialization.Encoding.PEM)
        if self.certificate.resolve() == self.key.resolve():
            pem += _pem(key)
        with replacing(self.certificate) as draft:
            draft.write_bytes(pem)
            if self.certificate.exists():
                shutil.copymode(self.certificate, draft)

    def names(self) -> list[str]:
        certificate = self.read_certificate()
        try:
            names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
        except x509.ExtensionNotFound:
            common = certificate.subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)
            return [str(name.value) for name in common if str(name.value).isascii()]
        return [str(name.value) for name in names.value]

    def fingerprint(self) -> str | None:
        """Gives None if the key is missing, damaged or unreadable."""
        form = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
        with suppress(UnusableData, OSError):
            return hashlib.sha256(self._read_key().public_key().public_bytes(*form)).hexdigest()
        return None

    def expires(self) -> datetime:
        return self.read_certificate().not_valid_after_utc

    def _self_signed(self) -> bool:
        certificate = self.read_certificate()
        return certificate.issuer == certificate.subject

    def read_certificate(self) -> x509.Certificate:
        try:
            return x509.load_pem_x509_certificate(self.certificate.read_bytes())
        except (ValueError, x509.InvalidVersion):
            raise UnusableData(
                f"{self.certificate} is not a PEM certificate. If it is DER, as Agate's is: "
                f"openssl x509 -inform der -in {quote(str(self.certificate))} -out cert.pem"
            ) from None

    def _read_key(self) -> PrivateKeyTypes:
        try:
            return serialization.load_pem_private_key(self.key.read_bytes(), password=None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            raise UnusableData(
                f"{self.key} holds no PEM key without a password. Check --keyfile. If it is DER: "
                f"openssl pkey -inform der -in {quote(str(self.key))} -out key.pem"
            ) from None


def _pem(key: PrivateKeyTypes) -> bytes:
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def _general_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)


def expiry_warning(expires: datetime, now: datetime) -> str | None:
    if expires - now > _WARNING:
        return None
    return (
        f"Warning: the server certificate {'expired' if expires < now else 'expires'} on "
        f"{expires:%Y-%m-%d}, and browsers refuse an expired one. Run `farkle renew` and restart."
    )
