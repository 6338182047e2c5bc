"""Serve the built site on localhost, compressed as GitHub Pages serves it."""

import argparse
import gzip
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

COMPRESSED = {".css", ".html", ".js", ".json", ".mjs", ".svg", ".wasm"}


@lru_cache(maxsize=256)
def _compressed(file: Path, modified: int) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=5)


@contextmanager
def serving(folder: Path, port: int = 0, prefix: str = "/") -> Iterator[str]:
    """Serve `folder` under the path `prefix`, and give its address. Port 0 picks a free one."""

    class Handler(SimpleHTTPRequestHandler):
        # The system's own table may lack these, and a browser refuses them under another type.
        extensions_map = {".mjs": "text/javascript", ".wasm": "application/wasm"}

        def translate_path(self, path: str) -> str:
            self.directory = str(folder)
            return super().translate_path(path.removeprefix(prefix))

        def do_GET(self) -> None:
            file = Path(self.translate_path(self.path))
            accepts_gzip = "gzip" in self.headers.get("Accept-Encoding", "")
            with suppress(ConnectionError):  # The reader left the page.
                if not self.path.startswith(prefix):
                    self.send_error(HTTPStatus.NOT_FOUND)
                elif accepts_gzip and file.suffix in COMPRESSED and file.is_file():
                    self.send_compressed(file)
                else:
                    super().do_GET()

        def send_compressed(self, file: Path) -> None:
            body = _compressed(file, file.stat().st_mtime_ns)
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", self.guess_type(file))
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64  # At the default of 5, a page's burst of requests stalls.

    with Server(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://localhost:{server.server_port}{prefix}"
        finally:
            server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    try:
        with suppress(KeyboardInterrupt), serving(options.folder, options.port) as address:
            print(f"The book is at {address} (Ctrl-C stops it)", flush=True)
            threading.Event().wait()
    except OSError as error:
        parser.exit(1, f"Cannot serve on port {options.port}: {error.strerror}\n")


if __name__ == "__main__":
    main()
