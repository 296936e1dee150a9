"""Jetforce's TLS settings, adjusted."""

from jetforce.tls import GeminiCertificateOptions
from OpenSSL import SSL

from capsule.store.faults import UnusableData
from capsule.store.upkeep.certificate import KeyPair

# SHA-256 first: most processors compute it in hardware, and a handshake hashes a lot.
_TLS13_CIPHERS = b"TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_256_GCM_SHA384"
# Send the chain as it is in the file, rather than rebuild it for every handshake.
_MODE_NO_AUTO_CHAIN = 0x8


def server_context(keys: KeyPair) -> SSL.Context:
    keys.check()
    try:
        context: SSL.Context = GeminiCertificateOptions(
            str(keys.certificate), str(keys.key)
        ).getContext()
    except SSL.Error as error:
        reason = error.args[0][0][-1]
        raise UnusableData(
            f"TLS refuses {keys.certificate}: {reason}. It needs a P-256 key, or RSA of 2048 bits."
        ) from None
    context.set_tls13_ciphersuites(_TLS13_CIPHERS)
    # Any certificate will do. OpenSSL still checks that the client holds its key.
    context.set_verify(SSL.VERIFY_PEER, lambda *_: True)
    context.set_mode(_MODE_NO_AUTO_CHAIN)
    # If sessions could resume, a client that switched identity would be taken for the old one.
    context.set_session_cache_mode(SSL.SESS_CACHE_OFF)
    context.set_options(SSL.OP_NO_TICKET | SSL.OP_NO_RENEGOTIATION)
    return context
