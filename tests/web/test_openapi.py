import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from streamnem.web.server import ROUTES
from tests.web.running import mine_example, serve_process

EXAMPLES = 25
CASES = [
    (route.method, route.path, mode)
    for route in ROUTES
    for mode in GenerationMode
    if route.path != "/events"  # That stream never ends.
    and (mode == GenerationMode.POSITIVE or route.takes or route.parameters.__struct_fields__)
]
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def described(tmp_path_factory):
    with serve_process(mine_example(tmp_path_factory.mktemp("state"))) as (_, url):
        yield schemathesis.openapi.from_url(f"{url}/openapi.json")


def test_the_document_is_valid_openapi(described):
    described.validate()
    assert "post" in described.raw_schema["paths"]["/pages"]


@pytest.mark.parametrize(("method", "path", "mode"), CASES)
def test_any_request_gets_a_described_answer_and_no_server_error(described, method, path, mode):
    @given(described[path][method].as_strategy(mode))
    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
    def check(case):
        case.call_and_validate(checks=CHECKS)

    check()
