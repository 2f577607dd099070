//! A folder of src/ uses only those before it, in the order of docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// The modules of lib.rs, in its order.
fn layers() -> Vec<String> {
    let declared = |line: &str| Some(line.strip_prefix("mod ")?.strip_suffix(';')?.to_string());
    read("src/lib.rs").lines().filter_map(declared).collect()
}

fn sources_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources_in(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path).filter(|path| path.extension() == Some("rs".as_ref()))),
    }
}

/// The first name of each path in `source` that starts at the root of the crate, which is `depth` modules up.
fn used_from_the_root(source: &str, depth: usize) -> Vec<String> {
    let mut used = Vec::new();
    let mut root_by_supers = "super::".repeat(depth);
    for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
        if line == "mod tests {" {
            root_by_supers += "super::";
        }
        for rest in line.split("crate::").skip(1).chain(line.split(&root_by_supers).skip(1)) {
            used.push(rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect());
        }
    }
    used
}

#[test]
fn no_import_runs_against_the_order_of_the_folders() {
    let layers = layers();
    let src = Path::new(ROOT).join("src");
    let mut checked = 0;
    for (place, layer) in layers.iter().enumerate() {
        let single_file = Some(src.join(format!("{layer}.rs"))).filter(|file| file.exists());
        for file in sources_in(single_file.unwrap_or(src.join(layer))) {
            let depth = file.strip_prefix(&src).unwrap().iter().count()
                - usize::from(file.ends_with("mod.rs"));
            // A name that is no module, such as a re-export of lib.rs, would hide the direction.
            for used in used_from_the_root(&read(&file), depth) {
                assert!(layers[..=place].contains(&used), "{} uses crate::{used}", file.display());
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}

#[test]
fn the_architecture_page_lists_the_folders_in_that_order() {
    let page = read("docs/architecture.md");
    let table = page.split("\n\n").find(|part| part.starts_with("| Module")).unwrap();
    let listed = table.lines().filter_map(|row| Some(row.split('`').nth(1)?.trim_end_matches('/')));
    assert_eq!(listed.collect::<Vec<_>>(), layers());
}
