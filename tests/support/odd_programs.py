"""Programs that use the corners of Python, to hold a runner against `python file.py`."""

import sys

STDIN = "1 2\nżółć\n".encode()
LOUD = (
    "class Loud:\n    def __init__(self, name): self.name = name\n    def __del__(self): print(self.name)\n"
)
PROGRAMS = {
    "identity": "import os, sys\nprint(__name__, __spec__, __package__, __doc__, type(__loader__).__name__)\n"
    "print(sorted(globals()), sys.argv, os.path.isabs(__file__), os.path.basename(__file__))\n"
    "print(os.path.samefile(sys.path[0], '.'), sys.modules['__main__'].__dict__ is globals())",
    "no future flags": "def f(x: int): pass\nprint(f.__annotations__)",
    "streams": "import sys\nprint(sys.stdin.encoding, sys.stdout.encoding, sys.stdout.isatty())\n"
    "print(sys.stdin.readline(), sys.stdin.read().upper())",
    "raw input": "import os\nprint(os.read(0, 100))",
    "descriptor 0": "print(open(0).read().split())",
    "order of writes": "import os\nprint('buffered')\nos.write(1, b'raw')",
    "hash seed": "print(list({'a', 'b', 'c', 'd', 'e'}))",
    "recursion depth": "import sys\nn = 0\ndef f():\n    global n\n    n += 1\n    f()\n"
    "for limit in (sys.getrecursionlimit(), 50):\n    sys.setrecursionlimit(limit)\n    n = 0\n"
    "    try: f()\n    except RecursionError: print(n, sys.getrecursionlimit())",
    "big thread stack": "import sys, threading\nsys.setrecursionlimit(10**6)\n"
    "threading.stack_size(255 << 20)\n"
    "def f(n): return n and 1 + f(n - 1)\nthreading.Thread(target=lambda: print(f(20000))).start()",
    "thread pool": "from concurrent.futures import ThreadPoolExecutor\n"
    "print(list(ThreadPoolExecutor(20).map(abs, range(-30, 0))))",
    "daemon thread": "import threading, time\n"
    "threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
    "asyncio": "import asyncio\nprint(asyncio.run(asyncio.sleep(0.01, 'done')))",
    "exit order": LOUD + "import atexit, threading, time\na = Loud('a')\nb = Loud('b')\n"
    "atexit.register(print, 'atexit')\nthreading.Timer(0.05, print, ['thread']).start()",
    "finalizer after exit": LOUD
    + "def main():\n    local = Loud('local')\n    exit(3)\nkept = Loud('kept')\nmain()",
    "finalizer in a cycle": LOUD + "a = Loud('a')\na.me = a",
    "finalizer held by typing": LOUD + "from typing import Optional\nOptional[Loud]\na = Loud('a')",
    "finalizer of a hinted class": "from typing import List\n" + LOUD + "def f(x: List[Loud]): pass\n"
    "Loud.kept = Loud('kept')\na = Loud('a')",
    "finalizer beside a daemon": LOUD + "import threading, time\na = Loud('a')\n"
    "threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
    "200 threads": "import threading\nall_there = threading.Barrier(201)\nfor _ in range(200):\n"
    "    threading.Thread(target=lambda: [bytes(9999), all_there.wait(5)]).start()\nall_there.wait(5)",
    "cached recursion": "import functools, sys\nsys.setrecursionlimit(10**6)\n@functools.lru_cache(None)\n"
    "def f(n): return n and 1 + f(n - 1)\nprint(f(1000 if sys.platform == 'win32' else 5000))",
    "path copy": "import pathlib\ncopy = pathlib.Path('main.py').copy\n"
    "print(copy('a').read_text(), copy('b', preserve_metadata=True).read_text())",
    "suspended generator": "def g():\n    try: yield\n    finally: print('closed')\nit = g()\nnext(it)",
    "unflushed writer": "out = open(1, 'w', closefd=False)\nout.write('kept')",
    "replaced stdout": "import io, sys\n"
    "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')\nprint('ż')",
    "closed stdout": "import sys\nprint('last')\nsys.stdout.close()",
    "exit with text": "print('first')\nraise SystemExit('why')",
    "exit with a number": "quit(7)",
    "exit at once": "import os\nprint('lost')\nos._exit(5)",
    "exception": "print('first')\n{}['key']",
    "own excepthook": "import sys\nsys.excepthook = lambda kind, *_: print(kind)\n1 / 0",
    "syntax error": "print('never')\nif",
    "pickle": "import pickle\nclass P: pass\nprint(pickle.loads(pickle.dumps(P())).__class__)",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: 'int'\nprint(P(1))",
    "own source": "import inspect\ndef f(): pass\nprint(inspect.getsource(f))",
    "own files": "import os, pathlib, shutil, sqlite3, tempfile\npathlib.Path('a').touch()\nos.mkdir('d')\n"
    "shutil.copy2('a', 'd/b')\nos.rename('d/b', 'c')\nshutil.rmtree('d')\n"
    "sqlite3.connect('db').execute('create table t (x)')\n"
    "with tempfile.TemporaryDirectory(): print(os.path.exists('c'))",
    "seeded random": "import random\nrandom.seed(1)\nprint(random.random())",
}
POSIX_PROGRAMS = {
    "devices": "open('/dev/stdout', 'w').write(open('/dev/stdin').read())\nopen('/dev/null', 'w').write('x')",
    "alarm": "import signal, time\nsignal.setitimer(signal.ITIMER_REAL, 0.01)\ntime.sleep(1)\nprint('late')",
    "abort": "import os, resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\nos.abort()",
    "interrupt": "print('first')\nraise KeyboardInterrupt",
    "c library": "import ctypes\nctypes.CDLL(None).puts(b'from C')",
    "no stray descriptors": "print(open(__file__).fileno())",
}
if sys.platform != "win32":
    PROGRAMS |= POSIX_PROGRAMS
