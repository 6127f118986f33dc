"""/healthz, for anyone, and /metrics, for whoever has its token."""

import hmac
from collections.abc import Iterator, Mapping

from flask import Blueprint, Response, request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from service.errors import Unavailable
from service.ops import health
from service.ops.metrics import gather
from service.store.context import Context

MARK = "X-Dark-Diaries"


def mark(context: Context) -> str:
    """Tells this service from any other that an address might lead to, and gives away nothing of the secret."""
    return hmac.digest(context.secret.encode(), b"healthz", "sha256").hex()[:16]


class _Metrics(Collector):
    def __init__(self, context: Context) -> None:
        self._context = context

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with self._context.read() as work:
            found = gather(work)
        healthy = {part: part not in found.problems for part in health.parts(self._context.settings)}
        ages = {job: found.now - beat.at for job, beat in found.beats.items() if beat}
        depths = {channel: owed.size for channel, owed in found.outbox.items()}
        oldest = {channel: owed.age for channel, owed in found.outbox.items()}
        yield _by("part", "healthy", "1 if this part passes /healthz", healthy)
        yield _by("part", "last_success_age_seconds", "Time since a recurring job last succeeded", ages)
        yield _by("state", "players", "Players", found.players)
        yield _by("channel", "outbox_messages", "Messages still to be sent", depths)
        yield _by("channel", "outbox_oldest_age_seconds", "Age of the oldest message still to be sent", oldest)
        yield _by("channel", "failed_messages", "Messages of the last 24 hours that were given up on", found.failed)
        yield _by("state", "inbox_messages", "Messages not read", {"new": found.unread, "aside": found.set_aside})
        yield GaugeMetricFamily("darkdiaries_sms_segments", "Segments used today (UTC)", found.segments)
        yield GaugeMetricFamily("darkdiaries_sms_segments_cap", "The daily cap", self._context.settings.sms_daily_cap)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"darkdiaries_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def blueprint(context: Context) -> Blueprint:
    routes = Blueprint("health", __name__)

    def answer(failing: list[str]) -> Response:
        text, status = (f"failing: {', '.join(failing)}\n", 503) if failing else ("ok\n", 200)
        return Response(text, status, {"Cache-Control": "no-store", MARK: mark(context)}, mimetype="text/plain")

    routes.register_error_handler(Unavailable, lambda _: answer(["database"]))

    @routes.get("/healthz")
    def healthz() -> Response:
        with context.read() as work:
            return answer(list(health.problems(work)))

    if token := context.settings.metrics_token:

        @routes.get("/metrics")
        def metrics() -> Response:
            given = request.authorization
            if not (given and hmac.compare_digest((given.token or given.password or "").encode(), token.encode())):
                return Response(status=401, headers={"WWW-Authenticate": "Bearer"})
            return Response(generate_latest(_Metrics(context)), content_type=CONTENT_TYPE_LATEST)

    return routes
