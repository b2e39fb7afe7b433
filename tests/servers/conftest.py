"""A real llama-server on loopback, with a model of a few kilobytes that is made on the spot.

The model answers nonsense. The step from a schema to a grammar is the server's own.
"""

import json
import socket
import subprocess
import time
from contextlib import closing, suppress
from http.client import HTTPConnection

import gguf
import numpy
import pytest

WIDTH = 32
SPECIAL_TOKENS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
# The server finds out from a template how calls are written. This is the Hermes style.
TEMPLATE = """\
{% for tool in tools or [] %}{{ tool.function.name }} {% endfor %}
{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or "" }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def write_model(path):
    byte_tokens = list(gguf.vocab.bytes_to_unicode().values())
    tokens = [*SPECIAL_TOKENS, *byte_tokens, "aa"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(8192)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    control, normal = gguf.TokenType.CONTROL, gguf.TokenType.NORMAL
    writer.add_token_types([control if token in SPECIAL_TOKENS else normal for token in tokens])
    writer.add_token_merges(["a a"])
    writer.add_eos_token_id(tokens.index("<|im_end|>"))

    shapes = {"token_embd": (len(tokens), WIDTH), "output_norm": WIDTH}
    shapes |= {f"blk.0.{part}_norm": WIDTH for part in ("attn", "ffn")}
    for matrix in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        shapes[f"blk.0.{matrix}"] = (WIDTH, WIDTH)
    random = numpy.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", random.random(shape, numpy.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def request(port, method, path, body=None):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, body, {"Content-Type": "application/json"})
        return connection.getresponse().status


def wait_until_ready(server, port, log):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError):
            if request(port, "GET", "/health") == 200:
                return
        time.sleep(0.1)
    pytest.fail(f"llama-server did not start:\n{log.read()}")


@pytest.fixture(scope="session")
def send(tmp_path_factory):
    """Give a function that sends one tool, and says "kept", "lost" or "refused" of its grammar."""
    folder = tmp_path_factory.mktemp("llama")
    write_model(folder / "model.gguf")
    (folder / "chat.jinja").write_text(TEMPLATE)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = "llama-server -m model.gguf --jinja --chat-template-file chat.jinja --offline"
    command += f" --host 127.0.0.1 --port {port} -t 1 -np 1 --no-webui --cache-ram 0"
    with (
        (folder / "log").open("wb") as output,
        (folder / "log").open(errors="replace") as log,
        subprocess.Popen(command.split(), cwd=folder, stdout=output, stderr=output) as server,
    ):

        def send_tool(tool):
            messages = [{"role": "user", "content": "Hi"}]
            body = {"messages": messages, "tools": [tool], "tool_choice": "required"}
            # Half of a character would be a server error, so the one token is the start of a call.
            text = json.dumps({**body, "max_tokens": 1, "logit_bias": [["<", 100]]})
            status = request(port, "POST", "/v1/chat/completions", text)
            # A grammar that does not parse still gets 200. Only the log tells.
            if "error parsing grammar" in log.read():
                return "lost"
            return {200: "kept", 400: "refused"}[status]

        try:
            wait_until_ready(server, port, log)
            yield send_tool
        finally:
            server.kill()
