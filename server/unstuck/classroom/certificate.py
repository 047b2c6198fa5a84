"""A self-signed certificate for a lab that has none. Students' editors check it against the pin in the join link."""

import ipaddress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

from unstuck.errors import UnstuckError
from unstuck.files import replacing


def ensure_certificate(path: Path, host: str) -> None:
    """Make the key and certificate once. Replacing them would break every link that was handed out."""
    if path.exists():
        return
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Unstuck class server")])
    try:
        address: x509.GeneralName = x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        address = x509.DNSName(host.encode("idna").decode())
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=3650))
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    with replacing(path, private=True) as stream:
        stream.write(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
        stream.write(certificate.public_bytes(pem))


def pin_of(path: Path) -> str:
    """The pin that links must carry: the fingerprint of a self-signed certificate, or "" for an authority's."""
    try:
        certificate = x509.load_pem_x509_certificates(path.read_bytes())[0]
    except (OSError, ValueError) as error:
        raise UnstuckError(f"{path} is not a readable PEM certificate.") from error
    return certificate.fingerprint(hashes.SHA256()).hex() if certificate.issuer == certificate.subject else ""
