"""TLS settings, and what little we read from a client's certificate."""

import hashlib
from datetime import UTC, datetime
from functools import partial

from OpenSSL import SSL, crypto

from capsule.pages.gemini import Certificate
from capsule.server.keys import KeyPair

_TLS12_CIPHERS = b"ECDHE+AESGCM:ECDHE+CHACHA20"
# SHA-256 first: most processors compute it in hardware, and a handshake hashes a lot.
_TLS13_CIPHERS = b"TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_256_GCM_SHA384"
# Send the chain as it is in the file, rather than rebuild it for every handshake.
_MODE_NO_AUTO_CHAIN = 0x8
_NEVER_VALID = datetime(1970, 1, 1, tzinfo=UTC)


def server_context(keys: KeyPair) -> SSL.Context:
    context = SSL.Context(SSL.TLS_SERVER_METHOD)
    context.set_min_proto_version(SSL.TLS1_2_VERSION)
    context.set_cipher_list(_TLS12_CIPHERS)
    context.set_tls13_ciphersuites(_TLS13_CIPHERS)
    context.set_options(SSL.OP_CIPHER_SERVER_PREFERENCE)
    # No resumption: a client that switched identity would be taken for the old one.
    context.set_session_cache_mode(SSL.SESS_CACHE_OFF)
    context.set_options(SSL.OP_NO_TICKET | SSL.OP_NO_RENEGOTIATION | SSL.OP_IGNORE_UNEXPECTED_EOF)
    context.set_mode(_MODE_NO_AUTO_CHAIN | SSL.MODE_RELEASE_BUFFERS)
    context.use_certificate_chain_file(str(keys.certificate))
    context.use_privatekey_file(str(keys.key))
    # Any certificate will do. OpenSSL still checks that the client holds its key.
    context.set_verify(SSL.VERIFY_PEER, lambda *_: True)
    return context


def identify(certificate: crypto.X509) -> Certificate:
    """Browsers make odd certificates that stricter parsers refuse, so read no names."""
    der = crypto.dump_certificate(crypto.FILETYPE_ASN1, certificate)
    return Certificate(hashlib.sha256(der).hexdigest(), partial(_dates, certificate))


def _dates(certificate: crypto.X509) -> tuple[datetime, datetime]:
    try:
        starts, ends = (
            datetime.strptime((stamp or b"").decode(), "%Y%m%d%H%M%S%z")
            for stamp in (certificate.get_notBefore(), certificate.get_notAfter())
        )
    except (ValueError, crypto.Error):
        return _NEVER_VALID, _NEVER_VALID
    return starts, ends
