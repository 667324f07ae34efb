// The flags with which each tool chooses what it checks, or forgives what it finds.
import { lookupIn } from "../../shell/flags.ts";
import type { Effect } from "./settings.ts";

/** Lists of flags. One that ends in `=` takes a value, which may also be the next word. */
type Flags = Partial<Record<Effect | "harmless", string>>;

export const FOR_ANY_LINTER: Flags = {
  excludes:
    "--ignore= --extend-ignore= --exclude= --extend-exclude= --ignore-pattern= --ignore-path= --per-file-ignores= --disable= --disable-error-code= --skip= --skip-dirs= --except= --rule= -A= --allow=",
  includes: "--select= --only=",
  selects: "-c= --config= --config-file= --rcfile= -p= --project= --package=",
  forgives:
    "--exit-zero --noCheck --no-eslintrc --no-config-lookup --no-strict-optional --ignore-missing-imports --issues-exit-code= --cap-lints= --fail-level= --new --new-from-rev= --changed --staged",
  demands:
    "--strict --check --deny-warnings --error-on-warnings -D= --deny= --all-targets --workspace --extend-select= --level= --max-warnings= --lines= --branches= --functions= --statements= --fail-under= --check-coverage --100",
  harmless:
    "-f= --format= --output-format= --reporter= --cache-location= --cache-dir= --ext= --timeout= --outDir= -o= --color=",
};

export const flagsOf = lookupIn<Flags>([
  {
    pytest: {
      excludes:
        "-k= -m= --deselect= --ignore= --ignore-glob= --lf --last-failed --sw --stepwise --sw-skip --stepwise-skip --testmon --picked --splits= --group= --noconftest",
      selects: "-c= --config-file= --rootdir= --confcutdir= --pyargs",
      widens: "--doctest-modules --doctest-glob=",
      forgives:
        "--co --collect-only --collectonly --setup-only --setup-plan --fixtures --markers --version -V --help -h --reruns= --retries= --force-flaky --snapshot-update --force-regen --regen-all --inline-snapshot= --suppress-no-test-exit-code --suppress-tests-failed-exit-code --no-cov",
      demands: "--cov-fail-under=",
      harmless:
        "-p= -o= --override-ini= -W= -n= -r= --numprocesses= --dist= --tb= --color= --cov= --cov-report= --cov-config= --junitxml= --junit-xml= --durations= --maxfail= --timeout= --basetemp= --import-mode= --log-level= --capture=",
    },
    unittest: {
      excludes: "-k=",
      selects: "-s= --start-directory= -p= --pattern= -t= --top-level-directory=",
    },
    "tox nox": { selects: "-e= -s= --session= -k= -m= -t= -c=", forgives: "--notest --install-only" },
    "jest react-scripts:test": {
      excludes:
        "-t= --testNamePattern= --testPathPattern= --testPathPatterns= --testPathIgnorePatterns= --modulePathIgnorePatterns= -o --onlyChanged -f --onlyFailures --changedSince= --lastCommit --findRelatedTests --shard= --selectProjects= --ignoreProjects= --filter=",
      selects: "-c= --config= --rootDir= --roots= --testMatch= --testRegex= --projects=",
      forgives: "--passWithNoTests -u --updateSnapshot --listTests --showConfig --clearCache --testFailureExitCode=",
      harmless:
        "--reporters= --coverageReporters= --coverageDirectory= --collectCoverageFrom= --outputFile= --env= -w= --maxWorkers= --testTimeout=",
    },
    vitest: {
      excludes: "-t= --testNamePattern= --exclude= --changed --shard= --project= --tags-filter=",
      selects: "-c= --config= -r= --root= --dir= --workspace=",
      forgives: "--passWithNoTests -u --update --retry= --dangerouslyIgnoreUnhandledErrors --allowOnly",
      demands: "--typecheck",
      harmless: "--reporter= --outputFile= --environment= --pool= --mode= --coverage.include= --coverage.exclude=",
    },
    "mocha _mocha": {
      excludes: "-g= --grep= -f= --fgrep= -i --invert --ignore= --exclude=",
      selects: "--config= --no-config --no-package --opts= --extension= --spec=",
      widens: "--recursive",
      forgives: "--dry-run --retries= --pass-on-failing-test-suite",
      demands: "--forbid-only --forbid-pending --fail-zero",
      harmless:
        "-R= --reporter= -O= --reporter-option= --reporter-options= -r= --require= --import= --file= -t= --timeout= -s= --slow= -u= --ui= -j=",
    },
    "node:test": {
      excludes: "--test-only --test-name-pattern= --test-skip-pattern= --test-shard= --test-rerun-failures=",
      forgives: "--test-update-snapshots",
      demands: "--test-coverage-lines= --test-coverage-branches= --test-coverage-functions=",
      harmless:
        "--test-reporter= --test-reporter-destination= -r= --require= --import= --loader= --env-file= --test-coverage-exclude= --test-coverage-include=",
    },
    "ava tap tape uvu jasmine borp bun:test deno:test playwright:test cypress:run ng:test karma": {
      excludes:
        "-m= --match= -g= --grep= --grep-invert= -t= --test-name-pattern= --filter= --ignore= --exclude= --only --shard= --project= --spec= --last-failed --only-changed",
      selects: "-c= --config=",
      forgives:
        "-u --update --update-snapshots --snapshot --ignore-snapshots --retries= --retry= --pass-with-no-tests --permit-no-files --list --no-run",
      harmless: "-R= --reporter= -r= --require= --preload=",
    },
    "go:test gotestsum ginkgo": {
      excludes: "-run= -skip= -short -test.run= -test.skip= -test.short --focus= --skip=",
      selects: "-tags= --packages= -C=",
      forgives: "-list= -c -n -exec= -update --rerun-fails -overlay=",
      harmless:
        "-count= -timeout= -coverprofile= -coverpkg= -covermode= -p= -parallel= -bench= -ldflags= -f= --format= --junitfile=",
    },
    "cargo:test cargo:nextest cargo:llvm-cov": {
      excludes:
        "--skip= --exclude= --lib --bins --bin= --doc --tests --test= --examples --ignored --exact -E= --filterset= --partition= --no-default-features",
      includes: "-p= --package=",
      selects: "--manifest-path= --all-targets",
      widens: "--workspace --all --all-features --features= -F= --include-ignored",
      forgives: "--no-run --list --retries=",
      harmless: "-j= --jobs= --test-threads= --color= --target= --profile= --output-path=",
    },
    mvn: {
      excludes:
        "-Dtest= -Dit.test= -Dgroups= -DexcludedGroups= -Dsurefire.excludes= -Dsurefire.includes= -pl= --projects= -N",
      selects: "-P= -f=",
      forgives:
        "-DskipTests -DskipITs -Dmaven.test.skip -Dmaven.test.skip.exec -Dmaven.test.failure.ignore -DtestFailureIgnore -Dsurefire.rerunFailingTestsCount= -fn --fail-never",
      harmless: "-T= -s=",
    },
    gradle: { excludes: "--tests= -x= --exclude-task=", selects: "-p=", forgives: "-m --dry-run --test-dry-run" },
    rspec: {
      excludes: "-t= --tag= -e= --example= -E= --example-matches= --exclude-pattern= --only-failures -n --next-failure",
      selects: "-P= --pattern= --default-path= -O= --options=",
      forgives: "--dry-run --failure-exit-code= --error-exit-code=",
      harmless: "-f= --format= -o= --out= -r= --require= -I= --order= --seed=",
    },
    "phpunit pest": {
      excludes: "--filter= --exclude-filter= --group= --exclude-group= --testsuite= --exclude-testsuite= --dirty",
      selects: "-c= --configuration= --no-configuration --test-suffix=",
      forgives: "--list-tests --update-snapshots",
      harmless: "--bootstrap= --log-junit= --coverage-html= --coverage-clover= -d=",
    },
    "dotnet:test": { excludes: "--filter=", forgives: "-t --list-tests" },
    make: { forgives: "-i --ignore-errors -n --dry-run --just-print --recon -t --touch" },
  },
]);
