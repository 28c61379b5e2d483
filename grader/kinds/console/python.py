"""The shim for Python: a file that starts the program as its own `__main__`."""

ENTRY = "grader-console.py"

# It ends in a call of `start`, which `watching` adds.
SOURCE = r"""
def start(entry, shows_prompts, is_watched):
    import atexit, builtins, io, os, sys

    namespace = globals()
    own_file, folder = start.__code__.co_filename, os.getcwd()
    del namespace["start"]

    class Keyboard(io.RawIOBase):
        name, mode = "<stdin>", "rb"
        rest, lines, has_ended = b"", 0, False

        def readable(self):
            return True

        def fileno(self):
            return 0

        def readinto(self, buffer):
            if not (Keyboard.rest or Keyboard.has_ended):
                Keyboard.lines += 1
                if stops or Keyboard.lines <= 10000:
                    Keyboard.rest = wait_for_line()
                else:
                    Keyboard.rest = given.read(8192)
            size = min(len(buffer), len(Keyboard.rest))
            buffer[:size], Keyboard.rest = Keyboard.rest[:size], Keyboard.rest[size:]
            return size

    def wait_for_line():
        for stream in (sys.stdout, sys.__stdout__):
            try:
                stream.flush()
            except (AttributeError, ValueError):
                pass
        line = given.readline()
        Keyboard.has_ended = not line
        os.write(1, b"\x1e\x1fS" if stops and not line else b"\x1e\x1fW")
        if stops and not line:
            atexit._run_exitfuncs()  # The audit's probe reports there.
            os._exit(0)
        return line

    def open_keyboard(file, mode="r", *more, **options):
        if file not in (0, "/dev/stdin"):
            return real_open(file, mode, *more, **options)
        binary = io.BufferedReader(Keyboard())
        return binary if "b" in mode else io.TextIOWrapper(binary, "utf-8", "surrogateescape", "\n")

    def read(descriptor, size):
        return real_read(descriptor, size) if descriptor else Keyboard().read(size)

    def input(prompt="", /):
        sys.stdout.write(str(prompt))
        return silent_input()

    def without_own_frames(kind, error, traceback):
        kept, steps = None, []
        while traceback:
            steps.append(traceback)
            traceback = traceback.tb_next
        for step in reversed(steps):
            if step.tb_frame.f_code.co_filename != own_file:
                step.tb_next, kept = kept, step
        report(kind, error.with_traceback(kept), kept)

    real_open, real_read, silent_input, report = open, os.read, builtins.input, sys.excepthook
    sys.excepthook = without_own_frames
    if shows_prompts:
        builtins.input = input
    if is_watched:
        given = open(0, "rb", closefd=False)
        stops = given.readline().startswith(b"S")
        sys.stdin = sys.__stdin__ = open_keyboard(0)
        builtins.open, os.read = open_keyboard, read
        os.write(1, b"\x1e\x1fR")
    path = namespace["__file__"] = os.path.join(folder, *entry.split("/"))
    sys.argv[0], sys.path[0] = entry, os.path.dirname(path)
    code = __import__(report.__module__.replace(".report", ".loading"), fromlist=["*"]).compile_file(path)
    if isinstance(code, Exception):
        raise code
    exec(code, namespace)
"""
