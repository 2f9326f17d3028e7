import pytest

from cases import tokens
from cases.listening import forms


@pytest.mark.parametrize("degree", [1, "not a number"])
def test_a_key_with_half_a_character_is_refused(client, analyst, questioned, degree):
    header = {"Authorization": f"Token {tokens.issue(None, analyst, label='T', scope='full')}"}
    url = f"/api/v1/assessments/{forms.start(analyst, questioned).pk}/"
    reply = client.patch(url, {"degrees": {"\ud800": degree}}, "application/json", headers=header)
    assert reply.status_code == 400
    assert "?" in reply.text
