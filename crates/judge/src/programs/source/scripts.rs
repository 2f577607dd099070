//! Checking the syntax of Python and JavaScript source, and choosing how to run it.

use queenlab_core::error::Error;

use super::compilers::Builder;
use super::{BuildError, SourceFile, callers, notebook};
use crate::process::CommandLine;

const NOTEBOOK_RUNNER: &str = "queenlab_notebook.py";
/// Compiles a file without running it. The module `py_compile` would take four times as long just to load.
const CHECK_SYNTAX: &str = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
/// What Python 3 says about the `print` statement of Python 2.
const PYTHON_2_PRINT: &str = "Missing parentheses in call to";

impl Builder<'_> {
    pub(super) fn python(
        &self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        let file = start.as_argument();
        let python = match self.run_tool(["-S", "-c", CHECK_SYNTAX, &file]) {
            Err(BuildError::Rejected(rejection))
                if rejection.tool_output.contains(PYTHON_2_PRINT) =>
            {
                let python = CommandLine::from_parts("python2", [""; 0]).resolved();
                if self.run(&python, ["-c", "pass"]).is_err() {
                    let cause =
                        format!("{file} has the `print` of Python 2, and no python2 works here");
                    return Err(Error::Input(cause).into());
                }
                self.run(&python, ["-m", "py_compile", &file])?;
                python
            }
            checked => checked.map(|()| self.tool.clone().with_arguments(["-X", "utf8"]))?,
        };
        if self.built.sandbox.is_some() && self.source.all_code().contains("matplotlib") {
            // In a new home, Matplotlib takes seconds to list the fonts, which must not be the program's time.
            // If it is missing, the program's own run will say so.
            let _ = self.run(&python, ["-c", "import matplotlib.font_manager"]);
        }
        if let Some(function) = function {
            self.write(callers::PYTHON_FILE, callers::with_markers(callers::PYTHON))?;
            Ok(python.with_arguments([callers::PYTHON_FILE, &file, function]))
        } else if start.has_extension(notebook::EXTENSION) {
            self.write(NOTEBOOK_RUNNER, include_str!("callers/notebook.py"))?;
            Ok(python.with_arguments([NOTEBOOK_RUNNER, &file]))
        } else {
            Ok(python.with_arguments([file]))
        }
    }

    pub(super) fn javascript(
        &self,
        start: &SourceFile,
        function: Option<&str>,
    ) -> Result<CommandLine, BuildError> {
        // Node treats a file with `import` or `export` as an ES module only if its name ends in `.mjs`.
        let as_module = SourceFile { path: start.path.with_extension("mjs"), ..start.clone() };
        let is_a_module = |line: &str| line.starts_with("import ") || line.starts_with("export ");
        let file =
            if self.source.code(start).lines().any(is_a_module) { &as_module } else { start };
        self.write(&file.path, &file.content)?;
        self.run_tool(["--check", &file.as_argument()])?;
        let node = self.tool.clone();
        let Some(function) = function else { return Ok(node.with_arguments([file.as_argument()])) };
        if file.has_extension("mjs") {
            self.write(&file.path, callers::exporting(&file.text(), function))?;
        }
        self.write(callers::JAVASCRIPT_FILE, callers::with_markers(callers::JAVASCRIPT))?;
        Ok(node.with_arguments([callers::JAVASCRIPT_FILE, &file.as_argument(), function]))
    }
}
