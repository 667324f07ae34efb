# Every Python process of a run loads this first. It waits for a test runner to be imported, and lets the rest be.
import os
import sys

_HERE = os.path.dirname(os.path.abspath(__file__))
# The module that a runner imports, and the file that hooks into it.
_HOOKS = {"_pytest.config": "gravitas_pytest", "unittest.main": "gravitas_unittest", "coverage.results": "gravitas_coverage"}


def _load(name):
    sys.path.insert(0, _HERE)
    try:
        return __import__(name)
    finally:
        sys.path.remove(_HERE)


class _Watcher(object):
    def find_spec(self, name, path=None, target=None):
        hook = _HOOKS.pop(name, None)
        if hook is None:
            return None
        from importlib.util import find_spec

        spec = find_spec(name)
        if not hasattr(getattr(spec, "loader", None), "path"):
            return spec
        execute = spec.loader.exec_module

        def execute_and_hook(module):
            execute(module)
            try:
                _load(hook).meet(module)
            except Exception:
                pass  # The run goes on, and is judged by its exit code.

        spec.loader.exec_module = execute_and_hook
        return spec


def _watch():
    # A stand-in leaves PATH before it starts the real program, whose own children need it again.
    stand_ins = os.path.join(_HERE, "bin")
    if os.path.isdir(stand_ins) and stand_ins not in os.environ.get("PATH", stand_ins):
        os.environ["PATH"] = stand_ins + os.pathsep + os.environ["PATH"]
    sys.meta_path.insert(0, _Watcher())
    script = sys.argv[0]
    if script.endswith(".py") and "test" in os.path.basename(script):
        _load("gravitas_unittest").meet_script(script)


sys.path[:] = [path for path in sys.path if path != _HERE]
if sys.version_info >= (3, 8):
    try:
        _watch()
    except Exception:
        pass

# The interpreter may have a module of this name too, which this one hid.
_this = sys.modules.pop(__name__)
try:
    import sitecustomize
except ImportError:
    sys.modules[__name__] = _this
