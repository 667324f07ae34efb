const CANNOT_FAIL = [
  // `assert True`, `assert.ok(true)`, `assert!(true)`, `assert.True(t, true)`, `assertFalse(false)`
  /^assert(?:True|true|1|notFalse)(?:,"[^"]*")?$/,
  /^(?:assert|ok|[\w.]*(?:\.ok|[tT]rue))!?\((?:t,)?(?:true|True|1|!false)(?:,"[^"]*")?\)$/,
  /^[\w.]*[fF]alse\((?:t,)?[fF]alse\)$/,
  // `assert.equal(total, total)`, `assert_equal 1, 1`, `assert.ok(1 === 1)`, `assert 1 == 1`
  /^[\w.]+!?\((?:t,)?(.{1,200}),\1(?:,"[^"]*")?\)$/,
  /^assert_equal(.{1,200}),\1$/,
  /^[\w.]+!?\((.{1,200})===?\1\)$/,
  /^assert\(?(.{1,200})===?\1\)?$/,
  // `expect(total).toBe(total)`, `expect(true).toBeTruthy()`, and an `expect` with no matcher
  /^expect\((.{1,200})\)\.to\.?(?:Be|Equal|StrictEqual|eq|equal|be)\(\1\)$/,
  /^(?:expect|assertThat)\((?:true|\d+)\)[\w.]*(?:\(\d*\))?$/,
  /^expect\((?:[^()]|\([^()]*\))*\)$/,
  // `assert.ok(passed || true)`
  /(?:\|\|true|orTrue)(?:,"[^"]*")?\)?$/,
];

/** Whether an assertion, without its layout, holds whatever the code does. */
export const cannotFail = (statement: string): boolean => CANNOT_FAIL.some((pattern) => pattern.test(statement));
