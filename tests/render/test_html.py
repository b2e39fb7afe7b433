import html
import json
import re

import pytest

from toolschema.render.html import identifier, json_listing, message, render_page

PAGE = """\
{% extends "page.html.jinja" %}
{% block command %}demo{% endblock %}
{% block heading %}Demo{% endblock %}
{% block scope %}{{ text }}{% endblock %}
{% block main %}<p title="{{ text }}">{{ 1200 | number }}</p>{% endblock %}
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "demo_pages"
    folder.mkdir()
    (folder / "__init__.py").touch()
    (folder / "demo.html.jinja").write_text(PAGE)
    monkeypatch.syspath_prepend(tmp_path)
    return folder.name


def test_a_page_escapes_markup_and_invisible_characters(package):
    page = render_page(package, "demo.html.jinja", text='<b>"\u202e')
    assert "<title>Demo: &lt;b&gt;&#34;\\u202e</title>" in page
    assert '<p title="&lt;b&gt;&#34;\\u202e">1,200</p>' in page
    assert '<meta name="generator" content="toolschema demo">' in page


def test_message():
    assert message("<b> in `a<b`") == "&lt;b&gt; in <code>a&lt;b</code>"


def test_identifier():
    assert identifier("get_<b>") == "<code>get_<wbr>&lt;b&gt;</code>"


def test_a_listing_reads_back_as_its_value():
    value = {"<a>": [1, 2], "b": [{"c": "</pre>" * 9}, {}], "d": []}
    listing = json_listing(value)
    assert listing.count("</pre>") == 1
    assert '<i>"&lt;a&gt;"</i>: [1, 2],' in listing
    assert json.loads(html.unescape(re.sub("<[^>]+>", "", listing))) == value
