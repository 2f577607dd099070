//! Telling a source that is wrong from one that is newer than its compiler.

use queenlab_core::error::{Error, Result};
use queenlab_reader::patterns::pattern;

use super::built::{Rejection, Toolchain};
use super::compilers::Builder;
use super::language::Language;

/// For each release, what an older compiler prints about its new features. javac quotes the line that it
/// rejects, so the patterns for Java match source code.
const NEW_IN_GO: [(&str, &str); 4] = [
    ("1.18", r"undefined: (any|comparable)\b"),
    ("1.21", r"undefined: (min|max|clear)\b|package (slices|maps|cmp|log/slog) is not in"),
    ("1.22", r"cannot range over .*(type u?int\d*|int constant.*)\)|math/rand/v2 is not in"),
    ("1.23", r"package iter is not in|undefined: slices\.(Collect|Repeat|Sorted|Values)\b"),
];
const NEW_IN_JAVA: [(&str, &str); 3] = [
    ("16", r"\brecord\s+\w+\s*[(<]"),
    ("17", r"\bsealed\s+(abstract|class|interface)\b"),
    ("25", r"symbol:\s+variable IO\b"),
];

/// The parts of the first version number in `text`. Such lists compare as the releases do.
fn numbers_in(text: &str) -> Vec<u32> {
    let version = pattern(r"\d+(\.\d+)*").find(text).map_or("", |found| found.as_str());
    version.split('.').filter_map(|part| part.parse().ok()).collect()
}

impl Toolchain {
    /// Fails if the tool is older than the release `needed`, and otherwise returns the tool's own release.
    /// Java 8 does not understand the question, and so counts as older than any release.
    pub(super) fn require_release(&self, needed: &str, what: &str) -> Result<Vec<u32>> {
        let installed = numbers_in(&self.version_line()?.unwrap_or_default());
        if installed < numbers_in(needed) {
            let Self { language, tool, .. } = self;
            let cause = format!("{what} needs {language} {needed} or later, and {tool} is older");
            return Err(Error::Input(cause));
        }
        Ok(installed)
    }
}

impl Builder<'_> {
    /// Fails if the compiler's age can explain its `rejection`, which then says nothing about the source.
    pub(super) fn rule_out_an_old_compiler(&self, rejection: &Rejection) -> Result<()> {
        let features = match self.source.language {
            Language::Go => &NEW_IN_GO[..],
            Language::Java => &NEW_IN_JAVA,
            _ => return Ok(()),
        };
        let toolchain = &self.built.toolchain;
        // A Go module states which release it was written for.
        for file in self.source.files.iter().filter(|file| file.path.ends_with("go.mod")) {
            for found in
                pattern(r"(?m)^(?:go\s+|toolchain\s+go)([\d.]+)").captures_iter(&file.text())
            {
                toolchain.require_release(&found[1], "the program's go.mod")?;
            }
        }
        // The newest feature comes first, so that one upgrade is enough.
        for (release, message) in features.iter().rev() {
            if pattern(message).is_match(&rejection.tool_output) {
                toolchain.require_release(release, "the program")?;
            }
        }
        Ok(())
    }
}
