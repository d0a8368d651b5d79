import pytest

from tools.base.masking import mask_secrets


@pytest.mark.parametrize(
    ("text", "secrets", "masked"),
    [
        ("key abc and abcdef", ["abc", "abcdef"], "key *** and ***"),
        ("bad token t0ken-123", ["Bearer t0ken-123"], "bad token ***"),
        ("GET /?key=a%2Bb%2Fc%3D", ["a+b/c="], "GET /?key=***"),
        ('{"password": "gr\\u00fcn\\""}', ['grün"'], '{"password": "***"}'),
        ("HTTP 401", ["1", "", None], "HTTP 401"),
    ],
)
def test_a_secret_is_hidden_however_it_is_written(text, secrets, masked):
    assert mask_secrets(text, secrets) == masked


def test_nested_data_is_copied_and_keeps_its_shape():
    data = {"steps": [{"output": "made-up", "seconds": 1.5}, None]}
    assert mask_secrets(data, ["made-up"]) == {"steps": [{"output": "***", "seconds": 1.5}, None]}
    assert data["steps"][0]["output"] == "made-up"
