# What the Python hooks share: the request that they answer, and the record that they leave. `record.cjs` is its twin.
import json
import os
import sys
import time

_HERE = os.path.dirname(os.path.abspath(__file__))

with open(os.path.join(_HERE, "request.json"), encoding="utf-8") as _file:
    REQUEST = json.load(_file)

ROOT = REQUEST["root"]
IS_NARROWED = "only" in REQUEST
ONLY = set(REQUEST.get("only", []))
_KNOWN = set(REQUEST["knownFailures"])
_STARTED_IN = os.getcwd()


def path_of(file):
    """A file's path from the workspace's root, or None for one outside it."""
    inside = os.path.join(ROOT, "")
    for resolve in (os.path.normpath, os.path.realpath):
        place = resolve(os.path.join(_STARTED_IN, str(file)))
        if place.startswith(inside):
            return place[len(inside) :].replace(os.sep, "/")
    return None


def is_selected(file):
    return not IS_NARROWED or path_of(file) in ONLY


def result_of(file, names, outcome, line=None):
    # A name that holds the workspace's path would differ in a copy.
    name = " > ".join(names).replace(ROOT, ".")
    result = {"path": file and path_of(file), "name": name, "line": line, "outcome": outcome}
    return {key: value for key, value in result.items() if value is not None}


def _is_known(name):
    """A name that was masked or cut is listed with a digest of the whole, as `listedName` makes it."""
    if name in _KNOWN or not _KNOWN:
        return name in _KNOWN
    from hashlib import sha256

    mark = " #" + sha256(name.encode("utf-8", "replace")).hexdigest()[:8]
    return any(listed.endswith(mark) for listed in _KNOWN)


def fail_only_as_known(tests):
    """Whether these tests have failures, and only known ones. The name is that of `testId`."""
    failed = [test for test in tests if test["outcome"] in ("failed", "unloaded")]
    ids = [" > ".join(filter(None, [test.get("path"), test["name"]])) for test in failed]
    return bool(ids) and all(map(_is_known, ids))


def _leave_environment():
    """Tests see the environment that they would have had, and what they start is left alone."""
    cleaned = {"NODE_OPTIONS": os.environ.get("NODE_OPTIONS", "").replace(REQUEST["preload"], "").strip()}
    for name in ("PYTHONPATH", "PATH"):
        places = os.environ.get(name, "").split(os.pathsep)
        cleaned[name] = os.pathsep.join(place for place in places if not place.startswith(_HERE))
    for name, value in cleaned.items():
        if value:
            os.environ[name] = value
        else:
            os.environ.pop(name, None)


def _own_command():
    if hasattr(sys, "orig_argv"):
        return [sys.executable] + sys.orig_argv[1:]
    spec = getattr(sys.modules["__main__"], "__spec__", None)
    return [sys.executable] + (["-m", spec.name] if spec else sys.argv[:1]) + sys.argv[1:]


class Record:
    """Notes that a runner has started. Until `end`, it counts as having left before its tests were done."""

    # A runner that a test starts in its own process is that test's business.
    current = None

    def __init__(self, runner):
        _leave_environment()
        Record.current = self
        self._file = os.path.join(_HERE, "%d-%d.jsonl" % (time.time() * 1000, os.getpid()))
        launch = {"command": _own_command(), "cwd": _STARTED_IN, "env": dict(os.environ)}
        self._write(type="start", runner=runner, narrowed=IS_NARROWED, **launch)

    def end(self, tests=()):
        Record.current = None
        self._write(type="end", tests=list(tests))

    def _write(self, **entry):
        try:
            with open(self._file, "a", encoding="utf-8") as file:
                file.write(json.dumps(entry) + "\n")
        except OSError:
            pass  # A record that cannot be written must not fail the tests.
