"""Forms are shown and sent, and an attempt keeps its cookies."""

import json
import secrets
from urllib.parse import parse_qsl

import pytest

from tests.helpers import Http
from tests.internet import html, redirect, toolbox
from tools import InputError
from tools.web.http.errors import RefusedError, WebError

FORM = """<p>Search the register of kilns.</p><form action="/find" method="{method}">
    <label>Kiln name <input name=kiln></label>
    <select name=fuel><option value=g>Gas<option value=c selected>Coal</select>
    <input type=checkbox name=ruins value=1> With ruins
    <input type=hidden name=token value="{token}"><button name=do value=find>Go</button></form>"""


def sent(request):
    return dict(parse_qsl(request.body.decode(), keep_blank_values=True))


def echo(request):
    return {"sent": sent(request) or request.query, "cookie": request.headers["Cookie"]}


def with_cookie(reply, cookie):
    return Http(reply.status, reply.body, {**reply.headers, "Set-Cookie": cookie})


@pytest.fixture
def register(internet):
    """Each visit gets a session, whose token is good once."""
    tokens = {}

    def form(request):
        session = request.headers["Cookie"] or f"id={secrets.token_hex(4)}"
        tokens[session] = secrets.token_hex(4)
        return with_cookie(html(FORM.format(method="post", token=tokens[session])), session)

    def find(request):
        if tokens.pop(request.headers["Cookie"], None) != sent(request).get("token", ""):
            return html("No.", status=403)
        kiln = sent(request)["kiln"]
        rows = (f"<li><a href=/kiln/{n}>{kiln} {n}</a> still stands." for n in range(2000))
        return html(f"<ul>{''.join(rows)}</ul>")

    internet.serve("a.example/", form)
    internet.serve("a.example/find", find)
    internet.serve("a.example/kiln/7", html("<p>Built in 1821."))


def test_a_form_shows_its_address_method_fields_choices_and_hidden_values(internet):
    internet.serve("a.example/", html(FORM.format(method="post", token="t1")))
    with toolbox() as tools:
        assert (
            "Form 1: POST https://a.example/find\n"
            "  kiln (text, Kiln name)\n"
            "  fuel (select) = 'c': 'g' Gas | 'c' Coal\n"
            "  ruins (checkbox): '1' With ruins\n"
            "  do (submit): 'find' Go\n"
            "  hidden: token='t1'"
        ) in tools.visit_page("a.example")


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_form_is_sent_as_a_browser_would(internet, method):
    internet.serve("a.example/", html(FORM.format(method=method, token="t" * 5000)))
    internet.serve("a.example/find", echo)
    with toolbox() as tools:
        data = {"Kiln name": "Łódź & Co", "fuel": "gas", "ruins": True}
        reply = json.loads(tools.visit_page("a.example", form=1, data=data))
    expected = {"kiln": "Łódź & Co", "fuel": "g", "ruins": "1", "token": "t" * 5000, "do": "find"}
    assert reply["sent"] == expected
    assert bool(internet.requests[-1].body) == (method == "post")


def test_a_form_is_sent_in_its_pages_encoding_and_type(internet):
    page = "<form method=post enctype=multipart/form-data><input name=q></form>検索"
    headers = {"Content-Type": "text/html; charset=shift_jis"}
    internet.serve("a.example/", Http(body=page.encode("shift_jis"), headers=headers))
    with toolbox() as tools:
        tools.visit_page("a.example", form=1, data={"q": "東京"})
    request = internet.requests[-1]
    assert b'name="q"\r\n\r\n' + "東京".encode("shift_jis") in request.body
    assert request.headers["Referer"] == "https://a.example/"


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"form": 2}, "no form 2. Form 1: POST"),
        ({"form": 1, "data": {"name": "x"}}, r"no field 'name'.\nForm 1"),
        ({"form": 1, "data": {"fuel": "peat"}}, r"not one of the choices:\n.*Gas"),
        ({"form": 1, "data": "kiln"}, "a dict"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_sent(internet, register, arguments, told):
    with toolbox() as tools, pytest.raises(InputError, match=told):
        tools.visit_page("a.example", **arguments)
    assert not internet.asked("a.example/find")


def test_data_alone_is_posted_as_it_is_and_never_cached(internet):
    internet.serve("a.example/find", echo)
    internet.serve("a.example/api", lambda request: json.loads(request.body))
    with toolbox() as tools:
        for _ in range(2):
            tools.visit_page("a.example/find", data={"a": [1, 2], "b": None, "c": "é"})
        assert [request.body for request in internet.requests] == [b"a=1&a=2&c=%C3%A9"] * 2
        for data in ('{"q": {"n": 1}}', {"q": {"n": 1}}):
            assert json.loads(tools.visit_page("a.example/api", data=data)) == {"q": {"n": 1}}
        with pytest.raises(TypeError, match="data is a dict"):
            tools.visit_page("a.example/find", data=5)


def test_a_token_is_never_taken_from_the_cache_or_used_twice(register):
    for _ in range(2):
        with toolbox() as tools:
            token = tools.visit_page("a.example").split("token='")[1][:8]
            data = {"kiln": "Ashby", "token": token}
            assert "Ashby 1" in tools.visit_page("a.example/find", data=data)
            with pytest.raises(WebError, match=r"403.*form="):
                tools.visit_page("a.example/find", data=data)
            for kiln in ("Brill", "Corve"):
                assert f"{kiln} 1" in tools.visit_page("a.example", form=1, data={"kiln": kiln})


def test_a_reply_is_paged_and_followed_without_sending_the_form_again(internet, register):
    arguments = {"form": 1, "data": {"kiln": "Ashby"}}
    with toolbox() as tools:
        assert "Part 1 of" in tools.visit_page("a.example", **arguments)
        assert "Part 2 of" in tools.visit_page("a.example", **arguments, part=2)
        assert "1821" in tools.visit_page("a.example/find", link="Ashby 7")
    assert len(internet.asked("a.example/find")) == 1
    with toolbox() as tools:  # As after a resume.
        assert "1821" in tools.visit_page("a.example", **arguments, link="Ashby 7")


def test_cookies_last_for_one_attempt_and_what_they_unlock_is_not_shared(internet):
    internet.serve("a.example/agree", with_cookie(redirect("/data"), "terms=yes"))
    internet.serve("a.example/data", echo)
    for _ in range(2):
        with toolbox() as tools:
            assert json.loads(tools.visit_page("a.example/data"))["cookie"] is None
            tools.visit_page("a.example/agree", data={})
            assert json.loads(tools.visit_page("a.example/data"))["cookie"] == "terms=yes"


def test_the_guards_hold_for_a_form(internet):
    question = "In which year did Mara Voss first light the Quillon kiln in the valley?"
    internet.serve("a.example/", html(f"<form method=post action={internet.url}><input name=q>"))
    internet.serve("a.example/find", html(f"<p>{question} 1821"))
    with toolbox(question) as tools:
        with pytest.raises(RefusedError, match="private"):
            tools.visit_page("a.example", form=1)
        with pytest.raises(RefusedError, match="withheld"):
            tools.visit_page("a.example/find", data={"q": "kiln"})
    assert not internet.asked("127.0.0.1")
