//! The names that course systems give to the files of a download.
//!
//! The patterns for Moodle, Canvas and GitHub Classroom follow the source code of those systems:
//! `mod_assign\downloader`, `ContentZipper`, `QuizSubmissionZipper` and `gh classroom clone`. The pattern for Blackboard follows
//! public scripts that read its downloads.

use std::collections::{BTreeMap, BTreeSet};

use queenlab_core::sys::wording::printable;
use queenlab_reader::static_patterns;
use regex::Regex;

use super::store::{StoredFile, TopLevel};
use crate::gradebook::Student;

static_patterns! {
    flags = "";
    MOODLE = r"^(?<name>.+?)(?:_(?<id>\d+))?_assignsubmission_[a-z0-9]+_?(?<file>.+)?$";
    CANVAS = r"(?x)^(?:(?<name>[^\p{Lu}]*?)_)??(?<late>LATE_|late_)?(?<id>\d+|anon_[[:alnum:]]{5})_
        (?:(?<order>\d{2,})_(?<file>.+)|(?<page>(?:text|link)\.html))$";
    /// A group whose name ends in a number, such as `Team_1`.
    CANVAS_GROUP = r"^(?<name>[^\p{Lu}]*?_\d+)_(?<id>\d+)_(?:(?<order>\d{2,})_(?<file>.+)|(?<page>(?:text|link)\.html))$";
    CANVAS_QUIZ = r"^(?<name>[^\p{Lu}]*?)(?<id>\d+)_question_\d+_(?<order>\d+)_(?<file>.+)$";
    /// Canvas numbers a name that was uploaded before, and from the eighth time on adds a UUID.
    CANVAS_SUFFIX = r"-(?:[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|\d+)((?:\.\w+){1,2})$";
    /// The word before the date is "attempt" in the language of the course.
    BLACKBOARD = r"^(?<id>.+?)_[^_\d]+_(?<order>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>.+))$";
    BLACKBOARD_NAME_LINE = r"^[^:\n]+: *(.+?) *\(([^()\n]+)\)";
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum System {
    Moodle,
    Canvas,
    Blackboard,
    GitHubClassroom,
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            Self::Moodle => "Moodle",
            Self::Canvas => "Canvas",
            Self::Blackboard => "Blackboard",
            Self::GitHubClassroom => "GitHub Classroom",
        }
    }
}

/// The information that a course system has put in the name of one file or folder of a download.
pub(super) struct Upload {
    pub system: System,
    /// A key that is the same for all uploads of one student.
    pub owner: String,
    /// The student who uploaded it. For Blackboard, the id is still prefixed with the title of the
    /// assignment.
    pub student: Student,
    /// The name that the student gave the file. Moodle's folders and Blackboard's receipts have none.
    pub file_name: Option<String>,
    /// A later upload has a larger number.
    pub order: u128,
}

impl Upload {
    /// The file name without the suffix, such as `-2`, that Canvas adds to a name that has been uploaded
    /// before. `None` for other systems.
    pub fn name_before_numbering(&self) -> Option<String> {
        let name = self.file_name.as_ref()?;
        (self.system == System::Canvas).then(|| CANVAS_SUFFIX.replace(name, "$1").into())
    }
}

pub(super) fn upload_of(name: &str) -> Option<Upload> {
    let forms = [
        (System::Moodle, &MOODLE),
        (System::Blackboard, &BLACKBOARD),
        (System::Canvas, &CANVAS_QUIZ),
        (System::Canvas, &CANVAS),
    ];
    forms.iter().find_map(|(system, form)| read_upload(name, *system, form))
}

/// The upload that each name in `top_level` stands for.
pub(super) fn uploads_in(top_level: &TopLevel) -> BTreeMap<String, Upload> {
    let mut uploads: BTreeMap<_, _> =
        top_level.keys().filter_map(|name| Some((name.clone(), upload_of(name)?))).collect();
    // `team_1_17_905_a.py` could also be the file `905_a.py` of the user 1. It is a group's if other names
    // start with `team` and another number.
    let groups: Vec<_> = top_level
        .keys()
        .filter_map(|name| Some((name, read_upload(name, System::Canvas, &CANVAS_GROUP)?)))
        .collect();
    let late = uploads.values().filter(|upload| upload.student.is_late);
    let group_names: BTreeSet<_> = groups
        .iter()
        .map(|(_, group)| group)
        .chain(late)
        .map(|it| it.student.name.clone())
        .collect();
    let without_number =
        |name: &str| name.trim_end_matches(|it: char| it.is_ascii_digit()).to_string();
    for (name, group) in groups {
        let start = without_number(&group.student.name);
        let is_canvases = uploads.get(name).is_some_and(|upload| upload.system == System::Canvas);
        if is_canvases
            && group_names.iter().filter(|other| without_number(other) == start).count() > 1
        {
            uploads.insert(name.clone(), group);
        }
    }
    uploads
}

fn read_upload(name: &str, system: System, form: &Regex) -> Option<Upload> {
    let found = form.captures(name)?;
    let part = |name: &str| found.name(name).map(|part| part.as_str().to_string());
    let id = printable(&part("id").unwrap_or_default());
    let name =
        part("name").filter(|name| !name.is_empty()).map_or(id.clone(), |name| printable(&name));
    Some(Upload {
        system,
        // The id alone is not unique in Moodle, which numbers students and groups separately, and gives its
        // default group no number.
        owner: if system == System::Moodle { format!("{name}_{id}") } else { id.clone() },
        student: Student { name, id, is_late: part("late").is_some() },
        file_name: part("file").or(part("page")),
        order: part("order").and_then(|order| order.replace('-', "").parse().ok()).unwrap_or(0),
    })
}

/// The course system that the names in `top_level` come from. `top_level` is the content of a folder named
/// `folder_name`.
pub(super) fn system_of(folder_name: &str, top_level: &TopLevel) -> Option<System> {
    let uploads: Vec<_> = uploads_in(top_level).into_values().collect();
    if let Some(upload) = uploads.iter().find(|upload| upload.system != System::Canvas) {
        return Some(upload.system);
    }
    // A plain name such as `hw_1_2024_ann.py` also matches Canvas's pattern. But Canvas gives each file a
    // different number, so a repeated number rules Canvas out.
    let numbers: Vec<_> =
        uploads.iter().map(|upload| upload.order).filter(|&order| order > 0).collect();
    let are_distinct = numbers.iter().collect::<BTreeSet<_>>().len() == numbers.len();
    if 2 * uploads.len() > top_level.len() && are_distinct {
        return Some(System::Canvas);
    }
    (!logins(folder_name, top_level).is_empty()).then_some(System::GitHubClassroom)
}

pub(super) fn is_a_repository(files: &[StoredFile]) -> bool {
    let mut entries = files.iter().filter_map(|file| file.path.get(1));
    entries.any(|name| name == ".git" || name == ".github")
}

/// Maps the name of each GitHub Classroom repository, which has the form `SLUG-LOGIN`, to the student's
/// login.
pub(super) fn logins(folder_name: &str, top_level: &TopLevel) -> BTreeMap<String, String> {
    let is_a_folder = |files: &[StoredFile]| !files.iter().all(StoredFile::is_a_top_level_file);
    let folders: Vec<_> = top_level.iter().filter(|(_, files)| is_a_folder(files)).collect();
    let names: Vec<_> = folders.iter().map(|(name, _)| name.to_string()).collect();
    let slug = match folder_name.strip_suffix("submissions") {
        Some(slug) if slug.ends_with('-') => slug,
        _ if folders.len() > 1 && folders.iter().all(|(_, files)| is_a_repository(files)) => {
            shared_start(&names, '-')
        }
        _ => "",
    };
    if slug.is_empty() {
        return BTreeMap::new();
    }
    let with_login = |name: &String| Some((name.clone(), name.strip_prefix(slug)?.to_string()));
    names.iter().filter_map(with_login).collect()
}

/// The longest prefix that all `names` share and that ends in `separator`.
pub(super) fn shared_start(names: &[String], separator: char) -> &str {
    let Some(first) = names.first() else { return "" };
    let mut starts = first.rmatch_indices(separator).map(|(index, _)| &first[..=index]);
    starts.find(|start| names.iter().all(|name| name.starts_with(start))).unwrap_or("")
}

/// The student whose Blackboard file names start with `owner`, which is the `title` followed by the user
/// name. Both may contain `_`, so the split is ambiguous, and the line `Name: Full Name (user)` in the
/// `receipt` is preferred if it is there.
pub(super) fn blackboard_student(owner: &str, title: &str, receipt: &str) -> Student {
    let stated = BLACKBOARD_NAME_LINE.captures(receipt).map(|found| found.extract().1);
    let user = owner.strip_prefix(title).unwrap_or(owner);
    let [name, id] = stated.filter(|[_, id]| owner.ends_with(id)).unwrap_or([user; 2]);
    Student { name: printable(name), id: printable(id), is_late: false }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_s_names_are_read() {
        for (name, expected) in [
            ("Ann Lee_17_assignsubmission_file", "Ann Lee|17|false|"),
            ("Ann Lee_17_assignsubmission_file_", "Ann Lee|17|false|"),
            ("Ann Lee_17_assignsubmission_file_n_queens.py", "Ann Lee|17|false|n_queens.py"),
            ("Default group_assignsubmission_onlinetext", "Default group||false|"),
            ("leeann_17_905_8_20_queens.py", "leeann|17|false|8_20_queens.py"),
            ("van_leeann_LATE_17_905_Main-2.java", "van_leeann|17|true|Main-2.java"),
            ("LATE_anon_x7Kp2_905_a.c", "anon_x7Kp2|anon_x7Kp2|true|a.c"),
            ("lee_ann17_question_4_905_a_1.c", "lee_ann|17|false|a_1.c"),
            ("Lab_alee_poging_2026-03-01-10-00-00_a.c", "Lab_alee|Lab_alee|false|a.c"),
            ("李安_17_text.html", "李安|17|false|text.html"),
            ("Lab_3_alee_attempt_2026-03-01-10-00-00_a.c", "Lab_3_alee|Lab_3_alee|false|a.c"),
        ] {
            let Upload { student: Student { name, id, is_late }, file_name, .. } =
                upload_of(name).unwrap();
            assert_eq!(
                format!("{name}|{id}|{is_late}|{}", file_name.unwrap_or_default()),
                expected
            );
        }
        assert!(upload_of("queens_8_1_ann.py").is_none());
    }
}
