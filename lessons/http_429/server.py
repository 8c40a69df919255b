"""The standard library's WSGI server, on loopback and on a port that the system picks."""

from socketserver import TCPServer
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import WSGIApplication

HOST = "127.0.0.1"


class Handler(WSGIRequestHandler):
    # The server has one thread, so a silent connection must not hold it for ever.
    timeout = 5


class LoopbackServer(WSGIServer):
    def __init__(self, app: WSGIApplication, handler: type[Handler] = Handler) -> None:
        super().__init__((HOST, 0), handler)
        self.set_app(app)

    def server_bind(self) -> None:
        # The inherited method looks its own name up in the DNS, which can take seconds.
        TCPServer.server_bind(self)
        self.server_name, self.server_port = HOST, self.server_address[1]
        self.setup_environ()
