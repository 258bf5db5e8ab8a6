"""Which address a judge is called at, and which credentials may go there."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from memory_hygiene.config import JudgeSettings
from memory_hygiene.errors import UnreadableError, UsageError
from memory_hygiene.extras import ServiceError
from memory_hygiene.stores.files import read_text

NO_KEY = "none"  # the SDKs insist on a key, and a local server ignores it
_OWN_URL = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}


def _host(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        return parts.hostname if parts.scheme in ("http", "https") and parts.port != 0 else None
    except ValueError:
        return None


def check_url(url: str | None) -> None:
    if url is not None and not _host(url):
        raise UsageError("the judge's base URL is not an HTTP address", "Write it like http://localhost:11434/v1")


def _is_loopback(host: str | None) -> bool:
    from ipaddress import ip_address

    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _key_from(file: str) -> str:
    try:
        key = (read_text(Path(file)) or "").strip()
    except UnreadableError as error:
        raise ServiceError(error.cause) from None
    if len(key.split()) != 1:
        raise ServiceError(f"{file} must exist and hold the judge's key and nothing else")
    return key


def client_options(provider: str, sdk: Any, settings: JudgeSettings) -> dict[str, Any]:
    """The environment's credentials go only to the address that the environment names, or else the provider's."""
    prefix = provider.upper()
    usual = os.environ.get(f"{prefix}_BASE_URL")
    url = settings.base_url or usual
    foreign = url is not None and url.rstrip("/") != (usual or _OWN_URL[provider]).rstrip("/")
    options: dict[str, Any] = {"base_url": url, "timeout": settings.timeout or None}
    if settings.api_key_file:
        options["api_key"] = _key_from(settings.api_key_file)
    elif foreign or (usual and provider == "openai" and not os.environ.get("OPENAI_API_KEY")):
        options["api_key"] = NO_KEY
    elif provider == "openai" and not os.environ.get("OPENAI_API_KEY"):
        raise ServiceError("no OpenAI key is set", 401)
    if foreign:
        custom = [line.partition(":")[0].strip() for line in os.environ.get(f"{prefix}_CUSTOM_HEADERS", "").split("\n")]
        omitted = {name: sdk.Omit() for name in (*custom, "OpenAI-Organization", "OpenAI-Project") if name}
        options["default_headers"] = {**omitted, "Authorization": f"Bearer {options['api_key']}"}
    if url and _is_loopback(_host(url)):
        # Memory that is meant for this machine must not leave it through a proxy or a redirect.
        options["http_client"] = sdk.DefaultHttpxClient(trust_env=False, follow_redirects=False)
    return options
