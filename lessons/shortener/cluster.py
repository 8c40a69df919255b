"""The real parts: three Redis primaries, and a replica of each.

A replica's connection to its primary runs through a `Relay`, which moves bytes only during `catch_up`.
So a replica is exactly as far behind as a check wants it, however fast or slow the machine is.
"""

import atexit
import select
import socket
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import redis

from grader.demo import Failure, RealServer, Store, Undecided, make_pool

SHARDS = ("shard1", "shard2", "shard3")
# Sync at once, and never ping or give up on a link that the relay holds still.
OPTIONS = "--repl-diskless-sync no --hz 100 --repl-ping-replica-period 86400 --repl-timeout 172800".split()
POLL_SECONDS = 0.001
MAX_POLLS = 20_000


class Shard(NamedTuple):
    """What the student is given."""

    primary: redis.Redis
    replica: redis.Redis


class Node:
    """One Redis. It notes the commands that app servers send, and fails them once it is lost."""

    def __init__(self, virtual: bool, password: str | None = None) -> None:
        self.store = Store(RealServer(OPTIONS, password), virtual)
        self.store.on_step = self._receive
        self.admin = self.store.admin
        self.received: list[str] = []
        self.error: type[Exception] | None = None
        self._recovers = False
        # Lets time pass before each reply.
        self.delay: Callable[[], object] | None = None

    def lose(self, error: type[Exception] = redis.ConnectionError, once: bool = False) -> None:
        self.error, self._recovers = error, once

    def _receive(self, commands: list[tuple[bytes, ...]]) -> None:
        self.received += [b" ".join(command[:2]).decode(errors="replace")[:40] for command in commands]
        if any(command[0].upper() in (b"WAIT", b"WAITAOF") for command in commands):
            raise Failure("Your code sent WAIT. Never wait for a replica: it may be far behind.", symptom="waits")
        if self.delay:
            self.delay()
        if error := self.error:
            self.error = None if self._recovers else error
            raise error("This Redis does not answer.")


class Relay:
    """Joins a replica, which can dial only TCP, to its primary's private socket.

    The kernel picks the port and we hold it, so two runs cannot meet. It closes once the replica is in.
    """

    def __init__(self, primary: Node, replica: Node, password: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(POLL_SECONDS * MAX_POLLS)
            replica.admin("CONFIG", "SET", "masterauth", password)
            replica.admin("REPLICAOF", *listener.getsockname())
            down, _ = listener.accept()
        down.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # A bare socket: the replica has to give the password itself.
        up = primary.store.backend.open_socket()
        self.other_end = {up: down, down: up}


class Pair:
    def __init__(self, virtual: bool) -> None:
        # Under the grader `os.urandom` is seeded, and so is `secrets`.
        with open("/dev/urandom", "rb") as entropy:
            password = entropy.read(16).hex()
        # Virtual time deletes expired keys, which a replica would refuse to do.
        self.primary, self.replica = Node(virtual, password), Node(virtual=False)
        self.relay = Relay(self.primary, self.replica, password)

    def is_in_step(self) -> bool:
        *_, state, applied = self.replica.admin("ROLE")
        return state == b"connected" and applied >= self.primary.admin("ROLE")[1]


class Cluster:
    def __init__(self, virtual: bool) -> None:
        self.pairs = {name: Pair(virtual) for name in SHARDS}
        self.nodes = {
            f"{name}'s {role}": getattr(pair, role) for name, pair in self.pairs.items() for role in Shard._fields
        }
        atexit.register(self.close)

    def reset(self) -> None:
        """Everything is up, empty and in step."""
        for node in self.nodes.values():
            node.error = node.delay = None
        for pair in self.pairs.values():
            pair.primary.store.reset()
        self.catch_up()
        self.take_commands()

    def catch_up(self, *only: Pair) -> None:
        """Returns when each replica has applied all that its primary has done. A lost primary sends nothing."""
        behind = [pair for pair in only or self.pairs.values() if not pair.primary.error]
        for _ in range(MAX_POLLS):
            if not (behind := [pair for pair in behind if not pair.is_in_step()]):
                return
            other_end = {one: other for pair in behind for one, other in pair.relay.other_end.items()}
            for ready in select.select(list(other_end), [], [], POLL_SECONDS)[0]:
                other_end[ready].sendall(ready.recv(1 << 14))
        raise Undecided("A Redis replica did not catch up with its primary. This is not your fault.")

    def shards(self, server: str) -> dict[str, Shard]:
        """An app server's own clients."""

        def client(node: Node) -> redis.Redis:
            return redis.Redis(connection_pool=make_pool(node.store, server))

        return {name: Shard(client(pair.primary), client(pair.replica)) for name, pair in self.pairs.items()}

    def take_commands(self) -> list[tuple[str, str]]:
        """What app servers have sent since this was last called, and where."""
        commands = [(name, command) for name, node in self.nodes.items() for command in node.received]
        for node in self.nodes.values():
            node.received.clear()
        return commands

    def close(self) -> None:
        for node in self.nodes.values():
            node.store.backend.close()


_started = cache(Cluster)


def empty_cluster(virtual: bool = True) -> Cluster:
    """The servers start once in a run. Later checks, and the demo, get the same ones wiped."""
    cluster = _started(virtual)
    cluster.reset()
    return cluster
