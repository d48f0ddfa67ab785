import subprocess
import sys

# Ctrl-C, just as the first library is imported.
INTERRUPTED = """
import runpy, sys
class Finder:
    def find_spec(self, name, *_):
        if name == "typer":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Finder())
runpy.run_module("companion", run_name="__main__")
"""


def test_ctrl_c_at_start_up_gives_no_traceback():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "Stopped.\n")
