//! Choosing the folder for the feedback, so that one assignment never overwrites another's.

use std::fs;
use std::path::{Path, PathBuf};

use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files;
use serde::{Deserialize, Serialize};

use super::FEEDBACK;

pub(super) const DEFAULT: &str = "feedback";
const OWNER_FILE: &str = ".queenlab-owner";

/// The table and the assignment file that a folder has the feedback for, as the teacher named them.
#[derive(Serialize, Deserialize)]
pub(super) struct Owner {
    pub table: Option<String>,
    pub assignment: Option<String>,
}

impl Owner {
    /// The folder for a table that names none: `wanted`, or else the first of `feedback`, `feedback-2` and so
    /// on that is not another's. `has_rows` says whether the table has the rows of an earlier version.
    pub fn choose_folder(&self, wanted: Option<&Path>, has_rows: bool) -> Result<PathBuf> {
        if let Some(folder) = wanted {
            if !self.may_use(folder, has_rows) {
                let folder = folder.display();
                return Err(Error::Input(format!(
                    "{folder} has the feedback for another table or assignment; choose another --feedback"
                )));
            }
            return Ok(folder.into());
        }
        let mut folder = PathBuf::from(DEFAULT);
        for number in 2.. {
            if self.may_use(&folder, has_rows) {
                break;
            }
            folder = format!("{DEFAULT}-{number}").into();
        }
        Ok(folder)
    }

    fn may_use(&self, folder: &Path, has_rows: bool) -> bool {
        let owner = fs::read(folder.join(OWNER_FILE)).ok();
        match owner.and_then(|json| serde_json::from_slice::<Self>(&json).ok()) {
            // A run without a table may come before the first one with a table.
            Some(owner) if owner.table.is_none() => owner.assignment == self.assignment,
            Some(owner) => {
                owner.table == self.table && (has_rows || owner.assignment == self.assignment)
            }
            None => {
                let entries = files::visible_entries(folder).unwrap_or_default();
                has_rows || !entries.iter().any(|path| FEEDBACK.describes(path))
            }
        }
    }

    pub fn claim(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_vec(self).expect("two texts can always be written as JSON");
        files::replace(&folder.join(OWNER_FILE), &json)
    }
}
