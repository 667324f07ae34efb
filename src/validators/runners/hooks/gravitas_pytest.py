# pytest. The plugin is handed over in the process: one named by a variable would fail a run that sets PYTHONPATH anew.
import os

from gravitas_record import IS_NARROWED, ONLY, REQUEST, ROOT, Record, fail_only_as_known, is_selected, result_of

# The options with which syrupy, pytest-snapshot, snapshottest, inline-snapshot and pytest-regressions write.
_SNAPSHOT_OPTIONS = ("update_snapshots", "snapshot_update", "inline_snapshot", "force_regen", "regen_all")
_TESTS_FAILED, _NO_TESTS = 1, 5


def _unloaded_under(folder):
    """A folder's conftest.py did not load, and so neither did the files that were asked for in it."""
    asked = [os.path.join(ROOT, path) for path in sorted(ONLY) if path.endswith(".py")]
    files = [file for file in asked if file.startswith(os.path.join(folder, ""))]
    return [result_of(file, [], "unloaded") for file in files or [os.path.join(folder, "conftest.py")]]


def _file_of(node):
    return str(getattr(node, "path", None) or node.fspath)


def _plugin(record):
    import pytest

    class Gravitas:
        def __init__(self):
            self.tests = {}
            self.files = {}
            self.failures = 0
            self.left_early = False

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_cmdline_main(self, config):
            self.root = str(getattr(config, "rootpath", None) or config.rootdir)
            option = config.option
            option.maxfail, option.continue_on_collection_errors = 0, True
            # xdist's workers would collect every file, and take longer to start than a few files take to run.
            if IS_NARROWED and hasattr(option, "numprocesses"):
                option.numprocesses, option.dist, option.tx = 0, "no", []
            coverage = config.pluginmanager.get_plugin("_cov")
            if IS_NARROWED and coverage:
                coverage.options.cov_fail_under = 0
            for name in _SNAPSHOT_OPTIONS if REQUEST["keepsSnapshots"] else ():
                if getattr(option, name, None):
                    setattr(option, name, None)
            yield
            if not self.left_early:
                record.end(self.tests.values())

        @pytest.hookimpl(tryfirst=True)
        def pytest_make_collect_report(self, collector):
            file = _file_of(collector)
            self.files[collector.nodeid] = file
            is_file = isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)
            if not is_file or is_selected(file):
                return None
            # pytest fails when a test that the command names is not found.
            if any(os.path.basename(file) + "::" in argument for argument in collector.config.args):
                return None
            from _pytest.reports import CollectReport

            return CollectReport(collector.nodeid, "passed", None, [])

        @pytest.hookimpl(tryfirst=True)
        def pytest_collection_modifyitems(self, items):
            items[:] = [item for item in items if is_selected(_file_of(item))]
            self.files.update((item.nodeid, _file_of(item)) for item in items)

        def _place(self, nodeid):
            path, _, rest = nodeid.partition("::")
            groups, bracket, parameters = rest.partition("[")
            names = groups.split("::") if rest else []
            if bracket:
                names[-1] += bracket + parameters
            return self.files.get(nodeid) or os.path.join(self.root, path), names

        def pytest_collectreport(self, report):
            if report.passed:
                return
            self.failures += report.failed
            file, names = self._place(report.nodeid)
            if report.failed and os.path.isdir(file):
                self.tests.update((test["path"], test) for test in _unloaded_under(file))
            elif report.failed:
                self.tests[report.nodeid] = result_of(file, names, "failed" if names else "unloaded")
            else:
                self.tests[report.nodeid] = result_of(file, names, "skipped")

        def pytest_runtest_logreport(self, report):
            is_expected = hasattr(report, "wasxfail")
            self.failures += report.failed and not is_expected
            earlier = self.tests.get(report.nodeid, {}).get("outcome")
            decides = report.failed or report.skipped or (report.passed and report.when == "call")
            if earlier == "failed" or not decides:
                return
            file, names = self._place(report.nodeid)
            declared_in, line = report.location[:2]
            is_own = line is not None and os.path.basename(declared_in) == os.path.basename(file)
            self.tests[report.nodeid] = result_of(file, names, report.outcome, line + 1 if is_own else None)

        def pytest_keyboard_interrupt(self, excinfo):
            self.left_early = getattr(excinfo.value, "returncode", None) == 0

        def pytest_internalerror(self, excinfo):
            self.left_early = isinstance(excinfo.value, SystemExit) and not excinfo.value.code

        @pytest.hookimpl(trylast=True)
        def pytest_sessionfinish(self, session):
            # A plugin such as pytest-cov adds to the count when it has a complaint of its own.
            is_excused = session.testsfailed <= self.failures and fail_only_as_known(self.tests.values())
            status = session.exitstatus
            if (status == _TESTS_FAILED and is_excused) or (status == _NO_TESTS and IS_NARROWED):
                session.exitstatus = 0

    return Gravitas()


def meet(config):
    prepare = config._prepareconfig

    def prepare_with_plugin(args=None, plugins=None, *rest, **named):
        if Record.current:
            return prepare(args, plugins, *rest, **named)
        record = Record("pytest")
        try:
            return prepare(args, [*(plugins or []), _plugin(record)], *rest, **named)
        except Exception as error:
            is_conftest = isinstance(error, config.ConftestImportFailure)
            record.end(_unloaded_under(os.path.dirname(str(error.path))) if is_conftest else [])
            raise

    config._prepareconfig = prepare_with_plugin
