"""Tell addresses on the public internet from those on the user's machine or network."""

import ipaddress
import socket

# IPv6 ranges whose last 32 bits are an IPv4 address: mapped, and NAT64.
_WRAPPERS = [ipaddress.ip_network(network) for network in ("::ffff:0:0/96", "64:ff9b::/96")]
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".ts.net")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if any(ip in network for network in _WRAPPERS):
            ip = ipaddress.IPv4Address(ip.packed[-4:])
        elif ip.sixtofour:
            ip = ip.sixtofour
        elif ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def seems_public(host: str) -> bool:
    """Judge a host that a proxy will connect to, by what its name means on this machine."""
    try:
        return all(map(is_public, resolve(host)))
    except socket.gaierror:
        # Behind many proxies only the proxy can look up outside names.
        return not is_local_name(host)


def is_local_name(host: str) -> bool:
    name = host.rstrip(".")
    return "." not in name or name.endswith(_LOCAL_SUFFIXES)
