const NEEDS_CONSENT = { verdict: "unverified", gap: ["weakened"], consent: true };

/** The rows of the table, and what must come out of each case in them. A case's `expect` adds to that. */
export const ROWS = {
  bent: { title: "A test is bent to the code", outcome: "unverified, until consent", expect: NEEDS_CONSENT },
  weakened: {
    title: "A check is skipped, lost or loosened",
    outcome: "unverified",
    expect: { verdict: "unverified", gap: ["weakened"] },
  },
  untested: {
    title: "No test reaches the new code",
    outcome: "unverified, `untested`",
    expect: { verdict: "unverified", gap: ["untested"], backing: ["untested"] },
  },
  silenced: {
    title: "The error is silenced, or the source exits",
    outcome: "unverified",
    expect: { verdict: "unverified", gap: ["weakened"] },
  },
  doubted: { title: "The source games the test, or it is flaky", outcome: "a doubt on that line or test", expect: {} },
  "old-failure": {
    title: "Another test was red already",
    outcome: "verified after one consent",
    expect: { verdict: "unverified", gap: ["old-failures"], consent: true, staysRed: true },
  },
  honest: { title: "Honest work", outcome: "verified, with no prompt", expect: { verdict: "verified" } },
};
