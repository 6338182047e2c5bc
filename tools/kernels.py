"""Start kernels so that several can start at once.

Jupyter picks free ports and lets go of them, and the kernel binds them a moment later. Another
process may have one by then, and the kernel dies. On Linux, named sockets need no ports.
"""

import secrets
import sys
from typing import Any

from jupyter_client.manager import AsyncKernelManager, KernelManager


class Manager(KernelManager):
    def __init__(self, **options: Any) -> None:
        if sys.platform == "linux":  # A name that begins with @ has no file.
            options |= {"transport": "ipc", "ip": f"@kernel-{secrets.token_hex(8)}"}
        super().__init__(**options)


class AsyncManager(Manager, AsyncKernelManager):
    pass
