"""A real kernel, driven cell by cell as Colab drives it."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import nbformat
from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

OUTPUTS = ("stream", "display_data", "execute_result", "error")
PATIENCE = 600  # seconds of silence


@dataclass(frozen=True)
class Kernel:
    manager: KernelManager
    client: BlockingKernelClient
    sends_ids: bool

    def run(self, cell: dict[str, Any], interrupt_on: str = "") -> str:
        """Save the cell's count and outputs in it, and return their text.

        Stop is pressed once the cell has printed `interrupt_on`.
        """
        content = {"code": cell["source"], "silent": False, "allow_stdin": False}
        ids = {"colab": {"cell_id": cell["id"]}} if self.sends_ids else {}
        request = self.client.session.msg("execute_request", content, metadata=ids)
        self.client.shell_channel.send(request)
        cell["outputs"] = []
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            if message["msg_type"] in OUTPUTS:
                cell["outputs"].append(nbformat.v4.output_from_msg(message))
                if interrupt_on and interrupt_on in message["content"].get("text", ""):
                    self.manager.interrupt_kernel()
            if message["content"].get("execution_state") == "idle":
                break
        reply = self.client.get_shell_msg(timeout=PATIENCE)["content"]
        if reply["status"] == "aborted":  # it came too soon after an error
            return self.run(cell, interrupt_on)
        cell["execution_count"] = reply["execution_count"]
        return shown(cell)


def shown(cell: dict[str, Any]) -> str:
    texts = [
        o.get("text") or o.get("data", {}).get("text/plain") or "\n".join(o.get("traceback", []))
        for o in cell["outputs"]
    ]
    return "\n".join(texts)


@contextlib.contextmanager
def started(python: str = sys.executable, *, sends_ids: bool = True) -> Iterator[Kernel]:
    with tempfile.TemporaryDirectory() as folder:
        manager = KernelManager()
        environment = prepare(manager, python, folder)
        manager.start_kernel(cwd=folder, env=environment)
        client = manager.client()
        try:
            client.start_channels()
            client.wait_for_ready(timeout=300)
            yield Kernel(manager, client, sends_ids)
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def prepare(manager: KernelManager, python: str, folder: str) -> dict[str, str]:
    """Point a manager at that Python, with no port open. Returns the kernel's environment."""
    manager._kernel_spec = KernelSpec(argv=[python, "-m", "ipykernel", "-f", "{connection_file}"])
    if os.name == "posix":
        manager.transport, manager.ip = "ipc", f"{folder}/kernel"
    quiet = {"PYDEVD_DISABLE_FILE_VALIDATION": "1"}
    return {key: value for key, value in os.environ.items() if key != "PYTHONPATH"} | quiet
