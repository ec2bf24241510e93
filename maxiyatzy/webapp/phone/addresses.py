"""Finds this computer's local network addresses from its adapters, without any network traffic."""

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass

DEFAULT_PORT = 8642
_MAX_PORT = 65535
# Adapter names of tunnels, containers and virtual machines on Linux, macOS and Windows. Phones can't reach these.
_VIRTUAL_ADAPTER_PATTERN = re.compile(
    r"^(u?tun|tap|wg|ppp|zt|br-|bridge|veth|virbr|lx[cd]|cni|podman)"
    r"|vpn|docker|vmnet|vmware|vbox|virtual|vethernet|wsl|tailscale|zerotier|wireguard|nordlynx|tunnel|bluetooth",
    re.IGNORECASE,
)
_WIRELESS_ADAPTER_PATTERN = re.compile(r"^wl|wi-?fi|wireless|wlan|^en0$", re.IGNORECASE)
# Most common first.
_PRIVATE_NETWORKS = tuple(map(ipaddress.ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))


@dataclass(frozen=True)
class NetworkAdapter:
    """One IP address of this computer, and the name of its network interface."""

    name: str
    address: str


@dataclass(frozen=True)
class Endpoint:
    """An IP address and port to listen on."""

    address: str
    port: int | None = None  # None selects the default port, or any free port if that is in use

    def __str__(self) -> str:
        host = f"[{self.address}]" if ":" in self.address else self.address
        return host if self.port is None else f"{host}:{self.port}"


def list_local_adapters() -> list[NetworkAdapter]:
    import ifaddr

    adapters = (
        NetworkAdapter(interface.nice_name, ip.ip)
        for interface in ifaddr.get_adapters()
        for ip in interface.ips
        if isinstance(ip.ip, str)
    )
    return rank_adapters(adapters)


def rank_adapters(adapters: Iterable[NetworkAdapter]) -> list[NetworkAdapter]:
    """Sort `adapters` by how likely phones are to reach them. Public addresses are dropped, as anyone could connect."""

    def find_network_index(adapter: NetworkAdapter) -> int | None:
        address = ipaddress.ip_address(adapter.address)
        return next(
            (index for index, private_network in enumerate(_PRIVATE_NETWORKS) if address in private_network), None
        )

    private_adapters = (adapter for adapter in adapters if find_network_index(adapter) is not None)
    return sorted(
        private_adapters,
        key=lambda adapter: (
            bool(_VIRTUAL_ADAPTER_PATTERN.search(adapter.name)),
            not _WIRELESS_ADAPTER_PATTERN.search(adapter.name),
            find_network_index(adapter),
        ),
    )


def parse_endpoint(endpoint_text: str) -> Endpoint:
    """Parse `ADDRESS[:PORT]` without any DNS lookup. Raises `ValueError`."""
    normalized_text = endpoint_text[:100].strip().lower().removeprefix("http://").rstrip("/")
    endpoint_match = re.fullmatch(r"(?:\[(.*)\]|([^:]*))(?::([0-9]+))?", normalized_text)
    host = (endpoint_match[1] or endpoint_match[2]) if endpoint_match else normalized_text
    port = int(endpoint_match[3]) if endpoint_match and endpoint_match[3] else None
    try:
        address = ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        raise ValueError(
            f"{endpoint_text[:60]!r} is not an address such as 192.168.1.20 or 192.168.1.20:8642"
        ) from None
    if address.is_unspecified or address.is_multicast:
        raise ValueError(f"{address} stands for many addresses, and the game listens on one")
    if port is not None and port > _MAX_PORT:
        raise ValueError(f"a port is from 0 to {_MAX_PORT}")
    return Endpoint(str(address), port)
