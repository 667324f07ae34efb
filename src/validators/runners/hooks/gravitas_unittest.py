# unittest, as `python -m unittest` and `unittest.main()` run it.
import os
import re
import sys

from gravitas_record import IS_NARROWED, Record, fail_only_as_known, is_selected, result_of

_script = {}


def meet_script(script):
    """A test file that is run directly has started before it gets to `unittest.main()`."""
    with open(script, encoding="utf-8", errors="replace") as file:
        if not re.search(r"^if __name__.*\s+unittest\.main\(", file.read(), re.MULTILINE):
            return
    record = _script["record"] = Record("unittest")
    if not is_selected(script):
        record.end()
        os._exit(0)
    report = sys.excepthook

    def note_unloaded(*error):
        if _script.pop("record", None):
            record.end([result_of(script, [], "unloaded")])
        report(*error)

    sys.excepthook = note_unloaded


def _file_of_module(name):
    file = getattr(sys.modules.get(name), "__file__", None)
    stems = [os.path.join(folder, *name.split(".")) for folder in sys.path]
    places = [stem + ending for stem in stems for ending in (".py", os.sep + "__init__.py")]
    return file or next(filter(os.path.isfile, places), None)


def _file_in(dotted):
    """The file that a dotted name leads into, and the rest of the name."""
    parts = dotted.split(".")
    for length in range(len(parts), 0, -1):
        file = _file_of_module(".".join(parts[:length]))
        if file:
            return file, parts[length:]
    return None, parts


def _is_stand_in(test):
    """The loader makes one for a module that fails or skips as it is imported."""
    return type(test).__module__ == "unittest.loader"


def _place(test):
    if _is_stand_in(test):
        name = test._testMethodName
        # A module that the command names is known by the last part of its name alone.
        named = [re.sub(r"\.py$", "", word).replace(os.sep, ".") for word in sys.argv[1:]]
        file = _file_of_module(name) or _file_in(next((each for each in named if name in each.split(".")), name))[0]
        return file, [] if file else [name]
    if hasattr(test, "_dt_test"):
        return test._dt_test.filename, [test.id()]
    if hasattr(test, "_testMethodName"):
        return _file_of_module(type(test).__module__), [type(test).__name__, test._testMethodName]
    fixture = re.match(r"(\w+) \((.*)\)$", test.id())
    file, groups = _file_in(fixture.group(2)) if fixture else (None, [])
    return file, groups + [fixture.group(1) if fixture else test.id()]


def _narrow(suite):
    kept = []
    for test in suite:
        if hasattr(test, "_tests"):
            kept.append(_narrow(test))
        elif is_selected(_place(test)[0]):
            kept.append(test)
    suite._tests = kept
    return suite


def _results(started, result):
    outcomes = {id(test): [test, "passed"] for test in started}
    skipped = [test for test, _ in result.skipped + result.expectedFailures if not hasattr(test, "test_case")]
    failed = [test for test, _ in result.failures + result.errors] + list(result.unexpectedSuccesses)
    for outcome, tests in (("skipped", skipped), ("failed", failed)):
        for each in tests:
            test = getattr(each, "test_case", each)  # A subtest counts toward its test.
            outcomes[id(test)] = [test, "unloaded" if outcome == "failed" and _is_stand_in(test) else outcome]
    return [result_of(*_place(test), outcome) for test, outcome in outcomes.values()]


def _hook_selection(main):
    loader, run_tests = sys.modules["unittest.loader"].TestLoader, main.TestProgram.runTests
    matches = loader._match_path
    loader._match_path = lambda self, path, full, pattern: matches(self, path, full, pattern) and is_selected(full)

    def run_selected(program):
        # The tests may use a loader and a program of their own.
        loader._match_path, main.TestProgram.runTests = matches, run_tests
        _narrow(program.test)
        run_tests(program)

    main.TestProgram.runTests = run_selected


def _hook_start(started):
    """Notes the tests that the outermost result sees."""
    result_class = sys.modules["unittest.result"].TestResult
    start = result_class.startTest

    def note_start(result, test):
        started.setdefault(id(result), []).append(test)
        start(result, test)

    result_class.startTest = note_start


def meet(main):
    initialise, parse = main.TestProgram.__init__, main.TestProgram.parseArgs

    def parse_without_failfast(program, argv):
        parse(program, argv)
        program.failfast = False

    def run_recorded(program, *args, **named):
        record = _script.pop("record", None)
        if Record.current and not record:
            return initialise(program, *args, **named)
        record = record or Record("unittest")
        started = {}
        _hook_start(started)
        if IS_NARROWED:
            _hook_selection(main)
        program.parseArgs = lambda argv: parse_without_failfast(program, argv)
        ending = None
        try:
            initialise(program, *args, **named)
        except BaseException as error:
            ending = error
        result = getattr(program, "result", None)
        tests = _results(started.get(id(result), []), result) if result else []
        is_success = isinstance(ending, SystemExit) and not ending.code
        if result or not is_success or {"-h", "--help"} & set(sys.argv):
            record.end(tests)
        is_excused = fail_only_as_known(tests) or (IS_NARROWED and result and result.wasSuccessful())
        if ending:
            raise SystemExit(0) if is_excused and isinstance(ending, SystemExit) else ending

    main.TestProgram.__init__ = run_recorded
