// Add bytecode to Python's standard library and to NumPy, for the modules that a page imports.
// Compiling them is otherwise half of a page's wait. Only Pyodide's own Python can write it.
// Usage: node precompile.mjs NUMPY_WHEEL FOLDER
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [wheel, folder] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.FS.writeFile("/numpy.zip", readFileSync(wheel));
pyodide.mountNodeFS("/out", folder);
pyodide.runPython(`
import py_compile, site, sys, zipfile
from importlib.util import cache_from_source
from pathlib import Path

packages = site.getsitepackages()[0]
zipfile.ZipFile("/numpy.zip").extractall(packages)
import csv, dataclasses, html, json, numpy.ma, numpy.random, numpy.typing, threading

imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}


def rewrite(archive, root, name, bytecode_name):
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(f"/out/{name}", "w", zipfile.ZIP_DEFLATED) as new:
        for path in old.namelist():
            if "/tests/" in path or path.endswith((".pyi", ".h", ".a")):
                continue
            new.writestr(path, old.read(path))
            if path.endswith(".py") and f"{root}/{path}" in imported:
                Path("/tmp/module.py").write_bytes(old.read(path))
                unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
                py_compile.compile("/tmp/module.py", "/tmp/module.pyc", f"{root}/{path}", True, invalidation_mode=unchecked)
                new.write("/tmp/module.pyc", bytecode_name(path))


(stdlib,) = (path for path in sys.path if path.endswith(".zip"))
rewrite(stdlib, stdlib, "python_stdlib.zip", lambda path: path + "c")
rewrite("/numpy.zip", packages, "numpy.zip", cache_from_source)
`);
