import socket

import pytest


def test_even_another_port_of_our_own_is_out_of_reach(vendor):
    with socket.create_server(("127.0.0.1", 0)) as other, socket.socket() as client:
        with pytest.raises(pytest.fail.Exception, match="tried to reach"):
            client.connect(other.getsockname())
        with pytest.raises(pytest.fail.Exception, match="tried to reach"):
            socket.create_connection(other.getsockname())
