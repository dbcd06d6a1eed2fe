"""One request to a server, tried again while that may help."""

import math
import os
import random
import re
import threading
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from .outcome import FAILED, REFUSAL, JudgeError, Outcome, encodable
from .prompt import Prompt
from .reply import read_completion

try:
    import openai
except ImportError:
    raise JudgeError(
        "the judge needs the package openai, which docscore's extra `judge` installs"
    ) from None

_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_RETRY_AFTER = 0.5, 8.0, 120.0
_LONGEST_ERROR = 500
# Errors that every other request would meet too: their statuses, their words, and the advice.
_FATAL = (
    ((402,), "insufficient_quota|billing_hard_limit|credit balance", "the quota is spent"),
    (
        (404,),
        r"model_not_found|(unknown|invalid|not a valid) model|model\b.{0,80}(not found|not exist)"
        "|server is pinned to",
        "the server does not know this model or this address (it usually ends in /v1)",
    ),
    ((401, 403), "api[ _]key", "the server refuses the key in OPENAI_API_KEY"),
    (
        (),
        "unsupported_(value|parameter)|unknown_parameter|unrecognized request argument",
        "the server refuses an option (give an option as null to leave it out)",
    ),
)


class _Failure(NamedTuple):
    what: str
    retry_after: float = 0.0  # infinite if another try cannot help
    is_unreachable: bool = False


class Server:
    """A chat-completions endpoint. Safe for threads."""

    def __init__(self, base_url: str, *, timeout: float, retries: int) -> None:
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not self._key and not base_url:
            raise JudgeError(
                "set OPENAI_API_KEY, or give the address of a server that needs no key"
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise JudgeError("OPENAI_API_KEY holds characters that no key has")
        self._retries = retries
        # The client's own retries would repeat a request that has no quota, and cannot be stopped.
        self._client = openai.OpenAI(
            api_key=self._key or "none",
            base_url=base_url or "https://api.openai.com/v1",
            timeout=openai.Timeout(timeout, connect=min(timeout, 10)),
            max_retries=0,
        )

    def ask(self, request: Mapping[str, object], prompt: Prompt, stop: threading.Event) -> Outcome:
        """Raises JudgeError if no other request would fare better."""
        tries = 0
        while isinstance(result := self._try(request, prompt), _Failure):
            if tries == self._retries and result.is_unreachable:
                address = urlsplit(str(self._client.base_url)).netloc.rpartition("@")[2]
                raise JudgeError(f"cannot reach {address}: {self._redacted(result.what)}")
            backoff = min(_FIRST_PAUSE * 2 ** min(tries, 8), _LONGEST_PAUSE)
            pause = max(result.retry_after, backoff * random.uniform(0.75, 1))
            if tries == self._retries or pause > _LONGEST_RETRY_AFTER or stop.wait(pause):
                return Outcome(None, self._redacted(result.what)[:_LONGEST_ERROR], FAILED)
            tries += 1
        return result._replace(reason=self._redacted(result.reason))

    def close(self) -> None:
        self._client.close()

    def _try(self, request: Mapping[str, object], prompt: Prompt) -> Outcome | _Failure:
        try:
            # As plain JSON: compatible servers stray from the client's types in many small ways.
            completion = self._client.post("/chat/completions", body=request, cast_to=object)
        except openai.APIStatusError as error:
            wait = error.response.headers.get("retry-after", "")
            seconds = float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else 0.0
            return self._refused(error.status_code, error.body, seconds)
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            is_unreachable = type(cause).__name__ in ("ConnectError", "ConnectTimeout")
            return _Failure(str(cause) or error.message, is_unreachable=is_unreachable)
        except (openai.APIError, ValueError) as error:
            return _Failure(f"the reply is not JSON: {error}")
        if isinstance(completion, dict) and completion.get("error"):
            return self._refused(200, completion["error"], 0.0)
        outcome = read_completion(completion, prompt)
        return outcome or _Failure(f"the reply is not a chat completion: {completion}")

    def _refused(self, status: int, body: object, retry_after: float) -> Outcome | _Failure:
        fields = body if isinstance(body, dict) else {}
        what = f"HTTP {status}: {fields.get('message') or fields.get('detail') or body}"
        codes = f"{fields.get('code')} {fields.get('type')}"
        is_transient = status in (200, 408, 409, 429) or status >= 500
        # A passing error may mention the key or the model too, so there only its code counts.
        evidence = codes if is_transient else f"{codes} {what}"
        for statuses, words, advice in _FATAL:
            if status in statuses or re.search(words, evidence, re.IGNORECASE):
                raise JudgeError(f"{advice}. {self._redacted(what)[:_LONGEST_ERROR]}") from None
        if "content_filter" in codes or "content_policy" in codes:
            return Outcome(None, encodable(what), REFUSAL)
        return _Failure(what, retry_after if is_transient else math.inf)

    def _redacted(self, text: str) -> str:
        """Servers repeat a key in their errors. One of a few letters is only a placeholder."""
        return encodable(text.replace(self._key, "[key]") if len(self._key) >= 8 else text)
