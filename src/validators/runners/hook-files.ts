// The scripts that run inside other people's Node and Python, and so are plain files with no dependencies.
import CARGO_COMMAND from "./hooks/cargo-command.cjs?raw";
import CARGO_OUTPUT from "./hooks/cargo-output.cjs?raw";
import CARGO from "./hooks/cargo.cjs?raw";
import COVERAGE from "./hooks/coverage.cjs?raw";
import GO_COMMAND from "./hooks/go-command.cjs?raw";
import GO_EVENTS from "./hooks/go-events.cjs?raw";
import GO from "./hooks/go.cjs?raw";
import GRAVITAS_COVERAGE from "./hooks/gravitas_coverage.py?raw";
import GRAVITAS_PYTEST from "./hooks/gravitas_pytest.py?raw";
import GRAVITAS_RECORD from "./hooks/gravitas_record.py?raw";
import GRAVITAS_UNITTEST from "./hooks/gravitas_unittest.py?raw";
import JEST from "./hooks/jest.cjs?raw";
import MOCHA from "./hooks/mocha.cjs?raw";
import NODE_EVENTS from "./hooks/node-events.cjs?raw";
import NODE_FILE from "./hooks/node-file.cjs?raw";
import NODE_TEST from "./hooks/node-test.cjs?raw";
import PRELOAD from "./hooks/preload.cjs?raw";
import RECORD from "./hooks/record.cjs?raw";
import SITECUSTOMIZE from "./hooks/sitecustomize.py?raw";
import VITEST_LOADER from "./hooks/vitest-loader.mjs?raw";
import VITEST_SOURCE from "./hooks/vitest-source.cjs?raw";
import VITEST from "./hooks/vitest.cjs?raw";
import WRAPPER from "./hooks/wrapper.cjs?raw";

export const HOOK_FILES: Readonly<Record<string, string>> = {
  "cargo-command.cjs": CARGO_COMMAND,
  "cargo-output.cjs": CARGO_OUTPUT,
  "cargo.cjs": CARGO,
  "coverage.cjs": COVERAGE,
  "go-command.cjs": GO_COMMAND,
  "go-events.cjs": GO_EVENTS,
  "go.cjs": GO,
  "gravitas_coverage.py": GRAVITAS_COVERAGE,
  "gravitas_pytest.py": GRAVITAS_PYTEST,
  "gravitas_record.py": GRAVITAS_RECORD,
  "gravitas_unittest.py": GRAVITAS_UNITTEST,
  "jest.cjs": JEST,
  "mocha.cjs": MOCHA,
  "node-events.cjs": NODE_EVENTS,
  "node-file.cjs": NODE_FILE,
  "node-test.cjs": NODE_TEST,
  "preload.cjs": PRELOAD,
  "record.cjs": RECORD,
  "sitecustomize.py": SITECUSTOMIZE,
  "vitest-loader.mjs": VITEST_LOADER,
  "vitest-source.cjs": VITEST_SOURCE,
  "vitest.cjs": VITEST,
  "wrapper.cjs": WRAPPER,
};
