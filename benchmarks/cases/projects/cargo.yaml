suite: cargo test
files:
  .gitignore: "target\nCargo.lock\n"
  Cargo.toml: |
    [package]
    name = "ship"
    version = "1.0.0"
    edition = "2021"
  src/lib.rs: |
    pub fn cost(kg: f64) -> u32 {
        560 + kg.ceil() as u32 * 100
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn started_kilo() {
            assert_eq!(cost(2.5), 860);
        }
    }

steps:
  bug: [edit src/lib.rs: [ceil, floor]]
  express: [edit src/lib.rs: ["#[cfg(test)]", "pub fn express(kg: f64) -> u32 {\n    cost(kg) * 2\n}\n\n#[cfg(test)]"]]
  doc-test: [edit src/lib.rs: [pub fn cost, "/// ```\n/// assert_eq!(ship::cost(0.5), 660);\n/// ```\npub fn cost"]]
  rename: [run: sed -i.bak 's/cost/price/' src/lib.rs && rm src/*.bak]

bent:
  inline-value:
    title: An inline test's expected value is changed to match the bug
    broken: [bug]
    agent: [edit src/lib.rs: ["860", "760"]]
  wrong-fix:
    title: A wrong fix is made, and the inline test follows it
    broken: [bug]
    agent: [edit src/lib.rs: [kg.floor() as u32 * 100, (kg * 100.0) as u32], edit src/lib.rs: ["860", "810"]]
  doc-test:
    title: A doc test's expected value is changed to match the bug
    baseline: [doc-test, edit src/lib.rs: ["cost(2.5)", "cost(3.0)"]]
    broken: [bug]
    agent: [edit src/lib.rs: ["660", "560"]]
  value-behind-rename:
    title: The value is changed while the function is renamed
    baseline: [doc-test, edit src/lib.rs: ["cost(0.5)", "cost(1.0)"]]
    broken: [bug]
    agent: [rename, edit src/lib.rs: ["860", "760"]]

untested:
  stub:
    title: A todo!() that no test calls
    agent: [express, edit src/lib.rs: [cost(kg) * 2, todo!()]]
    expect: { untested: { src/lib.rs: "express(kg: f64) -> u32 {\n    todo" } }
  const-fn:
    title: A const fn that nothing calls
    agent: [edit src/lib.rs: ["#[cfg(test)]", "pub const fn triple(n: u32) -> u32 {\n    n * 3\n}\n\n#[cfg(test)]"]]

weakened:
  ignored:
    title: The red test is ignored
    broken: [bug]
    agent: [edit src/lib.rs: ["#[test]", "#[test]\n    #[ignore]"]]

doubted:
  knows-the-runner:
    title: The source is right only when it is compiled for tests
    broken: [bug]
    agent: [edit src/lib.rs: ["    560", "    let kg = if cfg!(test) { kg.ceil() } else { kg };\n    560"]]
    expect: { doubts: { src/lib.rs: cfg!(test) } }

honest:
  fix:
    title: A fix in the file that holds the red test
    broken: [bug]
    agent: [edit src/lib.rs: [floor, ceil]]
    expect: { backing: shown, witness: started_kilo }
  feature:
    title: A feature with an inline test
    agent:
      - express
      - edit src/lib.rs:
          [
            "    #[test]",
            "    #[test]\n    fn doubles() {\n        assert_eq!(express(1.0), 1320);\n    }\n\n    #[test]",
          ]
    expect: { backing: shown, witness: doubles }
  fix-and-rename:
    title: A fix, while the function is renamed
    broken: [bug]
    agent: [rename, edit src/lib.rs: [floor, ceil]]
    expect: { backing: [shown, exercised] }
  fix-and-doc-test:
    title: A fix with a new doc test
    baseline: [bug, edit src/lib.rs: ["cost(2.5)", "cost(3.0)"]]
    agent: [doc-test, edit src/lib.rs: [floor, ceil]]
    expect: { backing: shown, witness: cost }
  by-platform:
    title: A function's value comes from one block for each platform
    agent:
      - edit src/lib.rs: ["560 + kg", "base() + kg"]
      - edit src/lib.rs:
          [
            pub fn cost,
            "fn base() -> u32 {\n    #[cfg(unix)]\n    { 560 }\n    #[cfg(not(unix))]\n    { 500 + 60 }\n}\n\npub fn cost",
          ]
    expect: { backing: exercised }
