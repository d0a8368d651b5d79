"""The proxy's own certificate, which only our browser trusts, and only while this process runs."""

import base64
import hashlib
import secrets
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class Certificate:
    def __init__(self) -> None:
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        name = x509.Name.from_rfc4514_string("CN=gaia-agent")
        dates = now - timedelta(days=1), now + timedelta(days=365)
        builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
        pem, password = serialization.Encoding.PEM, secrets.token_hex().encode()
        locked = serialization.BestAvailableEncryption(password)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with tempfile.TemporaryDirectory() as folder:  # `ssl` reads a key only from a file.
            path = Path(folder, "proxy.pem")
            path.write_bytes(
                builder.sign(key, hashes.SHA256()).public_bytes(pem)
                + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, locked)
            )
            self.tls.load_cert_chain(path, password=password)
        public = key.public_key().public_bytes(
            serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
        )
        self.fingerprint = base64.b64encode(hashlib.sha256(public).digest()).decode()
