"""The providers' optional SDKs: importing them, and calling them with bounded patience."""

import importlib
import importlib.util
import time
from collections.abc import Callable
from itertools import count
from typing import Any, TypeVar

from memory_hygiene.errors import UsageError

T = TypeVar("T")

FIRST_WAIT = 0.5
LONGEST_WAIT = 120
RATE_LIMIT_ATTEMPTS = 8
_SPEND_CAPS = ("enforced_spend_limit_reached", "insufficient_quota")  # waiting does not lift them
_MEANINGS = {
    401: "refused the key",
    402: "reports a billing problem",
    403: "denied access",
    404: "found no such thing",
    429: "is limiting the rate of calls",
}


class ServiceError(Exception):
    """A call failed. Its text is ours; `detail` is the server's, and may quote the request."""

    def __init__(self, cause: str, status: int | None = None, detail: str = "", final: bool = False) -> None:
        super().__init__(cause)
        self.status = status
        self.detail = detail
        self.final = final  # no other call will fare better


def _missing(name: str) -> UsageError:
    return UsageError(f"the {name} package is not installed", f"Run: pip install 'memory-hygiene[{name}]'")


def require(name: str) -> None:
    """Check for an extra without the second or so that importing it takes."""
    if importlib.util.find_spec(name) is None:
        raise _missing(name)


def import_extra(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise _missing(name) from None


def _asked_wait(headers: Any) -> float | None:
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            return max(0.0, float(headers.get(header, "")) * unit)
        except ValueError:
            continue
    from email.utils import mktime_tz, parsedate_tz

    moment = parsedate_tz(headers.get("retry-after", ""))
    try:
        return max(0.0, mktime_tz(moment) - time.time()) if moment else None
    except (ValueError, OverflowError):
        return None


def _address(error: Any) -> str:
    """Host and port only: the rest of a URL can hold a password."""
    return str(error.request.url.netloc.decode("ascii", "replace")) or "the base URL"


def call(sdk: Any, request: Callable[[], Any], attempts: int, retry_timeouts: bool = True) -> Any:
    """The JSON that a `with_raw_response` request brings. Raises ServiceError.

    The SDKs' own retries are not used: they sleep for as long as a server says, days if it likes, and send a
    batch that timed out again at the same size.
    """
    for attempt in count(1):
        wait: float | None = None
        try:
            return request().http_response.json()
        except sdk.APIStatusError as error:
            status, headers = error.status_code, error.response.headers
            if status == 429 and any(code in error.response.text for code in _SPEND_CAPS):
                raise ServiceError(f"{_address(error)} says that the spend limit is reached", 429, final=True) from None
            meaning = _MEANINGS.get(status, "failed" if status >= 500 else "rejected the request")
            failure = ServiceError(f"{_address(error)} {meaning} (HTTP {status})", status, error.response.text)
            passing = headers.get("x-should-retry", str(status in (408, 409, 429) or status >= 500).lower()) == "true"
            wait = _asked_wait(headers)
        except sdk.APITimeoutError as error:
            failure, passing = ServiceError(f"{_address(error)} did not answer in time"), retry_timeouts
        except sdk.APIConnectionError as error:
            failure, passing = ServiceError(f"cannot reach {_address(error)}"), True
        except UnicodeEncodeError:
            raise ServiceError("the key holds characters that cannot be sent", 401) from None
        except (ValueError, RecursionError):
            raise ServiceError("the server's reply is not JSON") from None
        except getattr(sdk, "CredentialsError", ()):
            raise ServiceError("the configured credentials cannot be used", 401) from None
        if wait is None:
            wait = FIRST_WAIT * 2 ** (attempt - 1)
        allowed = RATE_LIMIT_ATTEMPTS if failure.status == 429 else attempts
        if not passing or attempt >= allowed or wait > LONGEST_WAIT:
            break
        time.sleep(wait)
    raise failure


def make_client(factory: Callable[..., T], **options: Any) -> T:
    """An SDK's client, which leaves retries to `call`. Raises ServiceError."""
    try:
        return factory(max_retries=0, **options)
    except Exception as error:  # a bad URL, proxy, certificate file or profile: each library has its own class
        raise ServiceError(f"the base URL, proxy or credentials cannot be used ({type(error).__name__})") from None


def anthropic_client(sdk: Any, **options: Any) -> Any:
    # Tracing is off because it can be set to copy every request and reply.
    client = make_client(sdk.Anthropic, open_telemetry=False, **options)
    if not (client.api_key or client.auth_token or client.credentials):
        client.close()
        raise ServiceError("no Anthropic key is set", 401)
    return client
