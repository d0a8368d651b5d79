"""Which addresses a model may reach: http and https, on the public internet."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urldefrag, urlsplit

from tools.web.http.errors import RefusedError

DOI = r"10\.\d{4,9}/[^\s?#&]+"
_WRAPPED = re.compile(r"""\[?[<"'`](\S+)[>"'`]\]?|!?\[.*\]\((\S+)\)""")
_NAT64 = ip_network("64:ff9b::/96")


def as_url(text: str, *, keep_fragment: bool = False) -> str:
    """Turn a model's text into a URL. It may be quoted, be a Markdown link or lack its scheme."""
    text = str(text).strip()
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1] or wrapped[2]
    if doi := re.fullmatch(rf"(?i)(?:doi:\s*)?({DOI})", text):
        return f"https://doi.org/{doi[1]}"
    if re.fullmatch(r"#\w+|\[.*\]", text) and ":" not in text:
        raise RefusedError(f"To follow {text}, give the address of its page, and link={text!r}.")
    has_scheme = re.match(r"[A-Za-z][A-Za-z0-9+.-]*:(?!\d+(?:/|$))", text)
    url = text if has_scheme else f"https://{text.removeprefix('//')}"
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise RefusedError(f"{text} is not a web address: {error}.") from error
    if parts.scheme not in ("http", "https"):
        raise RefusedError(f"Only http and https addresses can be visited, not {text[:100]!r}.")
    if not parts.hostname or re.search(r"""[ {}'"]""", parts.hostname):
        raise RefusedError(f"{text!r} is not a web address. Use web_search to find one.")
    return url if keep_fragment else urldefrag(url).url


def public_url(url: str) -> str:
    """`url` without the parts that can hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{site_of(url)}{parts.path.rstrip('/')}"


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def site_of(url: str) -> str:
    """The host with any port, but without a user's name and password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def is_in_domain(host: str, domain: str) -> bool:
    return f".{host}".endswith(f".{domain}")


def is_public(address: str) -> bool:
    """Whether an IP address is on the internet, and not on this machine or its network."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        carried = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if carried:
            return is_public(str(carried))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def looks_public(url: str) -> bool:
    """Whether the host's name looks public. An intranet's URLs must not be sent to an archive."""
    host = host_of(url)
    try:
        return is_public(host)
    except ValueError:
        return "." in host and not host.endswith((".local", ".localhost", ".internal", ".lan"))


def check_address(host: str, address: str) -> None:
    if not is_public(address):
        raise RefusedError(
            f"{host} is a loopback, private or link-local address, and those are refused "
            "unless the user sets allow_private_hosts."
        )


def check_host(host: str) -> None:
    """Refuse a name that leads to a private address, before anything connects to it."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return  # A proxy may resolve the name. With no proxy, the request fails anyway.
    for *_, (address, *_) in found:
        check_address(host, str(address))
