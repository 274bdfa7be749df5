"""Send the spans of one run to a collector."""

# The exporter is a package of its own, which the course does not install.
# mypy: disable-error-code="import-not-found"

import asyncio

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import (
    OTLPSpanExporter,
)
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from callnext import Agent
from callnext.middleware import traced
from callnext.models import ScriptedModel


def send_spans() -> None:
    service = Resource.create({"service.name": "helpdesk"})
    provider = TracerProvider(resource=service)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


if __name__ == "__main__":
    send_spans()
    asyncio.run(traced(Agent(ScriptedModel())).run("Hello"))
