"""The OpenAPI document, made from the routes and their structs so that it cannot fall out of step."""

from collections.abc import Sequence
from importlib.metadata import version
from inspect import getdoc
from typing import Any

from msgspec.json import schema_components

from streamnem.web.access import OPEN_PATHS
from streamnem.web.routes import JSON, Problem, Route

Schema = dict[str, Any]

_PAGE: Schema = {
    "type": "object",
    "required": ["url"],
    "properties": {
        "url": {"type": "string", "examples": ["https://films.example/film/17"]},
        "title": {"type": "string", "examples": ["Heat (1995) - Films"]},
        "fetched_at": {"type": ["string", "number"], "description": "ISO 8601, or seconds since 1970."},
        "status": {"type": "integer", "description": "404 or 410 withdraws the page."},
    },
}
_BODIES: dict[str, Schema] = {
    JSON: {"anyOf": [_PAGE, {"type": "array", "items": _PAGE}]},
    "application/octet-stream": {"type": "string", "format": "binary"},
}


def document(routes: Sequence[Route]) -> Schema:
    types = list({kind: 0 for route in routes for kind in (route.parameters, route.answer, Problem) if kind})
    references, components = schema_components(types, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(types, references, strict=True))
    paths: dict[str, Schema] = {}
    for route in routes:
        operation = _operation(route, schemas, components[route.parameters.__name__])
        paths.setdefault(route.path, {})[route.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "streamnem", "version": version("streamnem")},
        "paths": paths,
        "security": [{}, {"bearer": []}, {"basic": []}],
        "components": {
            "schemas": components,
            "securitySchemes": {scheme: {"type": "http", "scheme": scheme} for scheme in ("bearer", "basic")},
        },
    }


def _operation(route: Route, schemas: dict[Any, Schema], parameters: Schema) -> Schema:
    summary, _, description = (getdoc(route.handle) or "").partition("\n\n")
    answer = {JSON: {"schema": schemas[route.answer]}} if route.answer else {kind: {} for kind in route.gives}
    problem = {JSON: {"schema": schemas[Problem]}}
    operation: Schema = {
        "operationId": route.handle.__name__,
        "summary": summary,
        "responses": {
            "200": {"description": "Done.", "content": answer},
            "4XX": {"description": "The request was refused.", "content": problem},
            "503": {"description": "The miner cannot work now.", "content": problem},
        },
    }
    if description:
        operation["description"] = description
    if route.path in OPEN_PATHS:
        operation["security"] = []
    if route.has_json_parameters:
        operation["requestBody"] = {
            "required": True,
            "content": {JSON: {"schema": schemas[route.parameters]}},
        }
        return operation
    if route.takes:
        bodies = {kind: {"schema": _BODIES.get(kind, {"type": "string"})} for kind in route.takes}
        operation["requestBody"] = {"required": True, "content": bodies}
    operation["parameters"] = [
        {"name": name, "in": "query", "required": name in parameters["required"], "schema": schema}
        | ({"description": schema["description"]} if "description" in schema else {})
        for name, schema in parameters["properties"].items()
    ]
    return operation
