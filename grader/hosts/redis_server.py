"""A real Redis server of our own."""

import contextlib
import select
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import redis

from grader.hosts import processes
from grader.hosts.find_redis import NEEDS_REAL, OLDEST_VERSION, ON_STAND_IN, find_server
from grader.lab.failures import Fault, NeedsRedis
from grader.lab.redis.backend import Backend, StandIn

SOCKET = "redis.sock"
LONGEST_SOCKET_PATH = 100
START_ATTEMPTS = 40_000


class _Wire(redis.UnixDomainSocketConnection):
    def _connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        path = Path(self.path)
        try:
            if len(bytes(path)) <= LONGEST_SOCKET_PATH:
                connection.connect(str(path))
            else:
                with contextlib.chdir(path.parent):
                    connection.connect(path.name)
        except OSError:
            connection.close()
            raise
        return connection


class RealServer:
    """A server with no persistence, on a socket in a private folder. `options` may give it a TCP port too."""

    is_real = True

    def __init__(self, options: Sequence[str] = (), password: str | None = None) -> None:
        if not (program := find_server()):
            raise NeedsRedis(NEEDS_REAL)
        self._folder = Path(tempfile.mkdtemp(prefix="redis-"))
        self._password: str | None = None
        sandbox = processes.confinement
        # Not the player's user, who could end the server or talk to it unseen.
        user = None if sandbox.user is None else sandbox.user - 1
        if user is not None:
            shutil.chown(self._folder, user)
        settings = ["--port", "0", "--unixsocket", SOCKET, "--save", "", "--appendonly", "no", *options]
        around = sandbox.around(self._folder, ["--share-net"] if options else [])
        command = [*around, str(Path(program).absolute()), *settings]
        try:
            with (self._folder / "log").open("w") as log:
                self.process = subprocess.Popen(
                    command,
                    cwd=self._folder,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    user=user,
                    group=user,
                    preexec_fn=processes.die_with_parent,
                )
        except OSError as error:
            raise Fault(f"Redis would not start: {program}: {error.strerror}.") from None
        facts = self._await_start()
        version = facts.get("valkey_version", facts["redis_version"])
        self.description = f"Graded on a real {'Valkey' if 'valkey_version' in facts else 'Redis'} {version}."
        if int(version.split(".")[0]) < OLDEST_VERSION:
            self.close()
            raise NeedsRedis(f"The Redis here is version {version}. {NEEDS_REAL}")
        if password:
            self._require(password)

    def _require(self, password: str) -> None:
        """Set after the start, so that it never shows in the list of processes."""
        wire = self.connect()
        wire.send_command("CONFIG", "SET", "requirepass", password)
        wire.read_response()
        wire.disconnect()
        self._password = password

    def _await_start(self) -> dict[str, str]:
        wire = self.connect()
        for _ in range(START_ATTEMPTS):
            with contextlib.suppress(redis.ConnectionError):
                wire.send_command("INFO", "server")
                lines = wire.read_response().decode(errors="replace").splitlines()
                wire.disconnect()
                return dict(line.split(":", 1) for line in lines if ":" in line)
            if self.process.poll() is not None:
                break
            # `time.sleep` is virtual here.
            select.select([], [], [], 0.0005)
        fault = self.fault("would not start")
        self.close()
        raise fault

    def connect(self) -> Any:
        settings = {"password": self._password, "protocol": 2, "socket_timeout": None, "driver_info": None}
        return _Wire(path=str(self._folder / SOCKET), **settings)  # type: ignore[no-untyped-call, abstract]

    def open_socket(self) -> socket.socket:
        """A bare connection, on which nothing has been said, not even the password."""
        connection: socket.socket = self.connect()._connect()
        return connection

    def follow(self, milliseconds: int | None) -> bool:
        return False

    def exchange(self, connection: Any, commands: Sequence[Sequence[object]]) -> list[Any]:
        # In one piece, or the server wakes for each.
        connection.send_packed_command([b"".join(connection.pack_commands(commands))], check_health=False)
        return [_read(connection) for _ in commands]

    def fault(self, what: str) -> Fault:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(0.1)
        said = (self._folder / "log").read_text(errors="replace").strip().splitlines()[-3:]
        status = "" if self.process.returncode is None else f" (exit status {self.process.returncode})"
        return Fault(f"The grader's Redis {what}{status}. This is not your fault.", *said)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)


def start_redis(stand_in_will_do: bool, notes: list[str]) -> Backend:
    """Adds a note that says which server it is."""
    try:
        server = RealServer()
    except NeedsRedis:
        if not stand_in_will_do:
            raise
        notes.append(ON_STAND_IN)
        return StandIn()
    notes.append(server.description)
    return server


def _read(connection: Any) -> Any:
    try:
        return connection.read_response()
    except redis.ResponseError as error:
        return error.with_traceback(None)
