//! Study files, which hold the flags of `compare` in TOML.
//!
//! A file is turned into a command line, which is then parsed as usual. So a key means exactly what its flag
//! does. The run then takes place in the file's folder, which makes its paths and commands start from there.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use queenlab_core::error::{Error, Result};
use queenlab_core::sys::files::{folder_of, is_standard_input};
use queenlab_core::sys::wording::joined;
use queenlab_judge::formats::toml_file::TomlFile;
use toml::{Spanned, Value};

/// The files that a run writes. They get their whole paths, so that a message about one is clear from any folder.
const OUTPUTS: [&str; 4] = ["csv", "html", "svg", "pgfplots"];

/// The command line that `words` stand for. Unless they are `compare --study FILE`, that is `words` themselves.
pub(super) fn expand(queenlab: &Command, words: Vec<OsString>) -> Result<Vec<OsString>> {
    if !words.iter().any(|word| word.to_string_lossy().starts_with("--study"))
        || fault_in(queenlab, &words).is_some()
    {
        return Ok(words);
    }
    let mut lenient = queenlab.clone().ignore_errors(true);
    let matches = lenient.try_get_matches_from_mut(&words).unwrap_or_default();
    let (Some(given), Some(compare)) =
        (matches.subcommand_matches("compare"), lenient.find_subcommand("compare"))
    else {
        return Ok(words);
    };
    let Some(path) = given.get_one::<PathBuf>("study") else { return Ok(words) };
    let file = TomlFile::read(path)?;
    let keys: BTreeMap<Spanned<String>, Value> = file.parse()?;
    let flags: Vec<_> =
        compare.get_arguments().filter(|arg| !["study", "help"].contains(&name_of(arg))).collect();
    let is_given =
        |flag: &Arg| given.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);

    let start = vec![words[0].clone(), "compare".into()];
    let mut expanded = start.clone();
    for &flag in flags.iter().filter(|flag| is_given(flag)) {
        expanded.extend(from_the_command_line(flag, given)?);
    }
    let default_csv = whole_path(path.with_extension("csv").as_os_str())?;
    std::env::set_current_dir(folder_of(path)).map_err(Error::io("enter the study's folder"))?;
    for (key, value) in &keys {
        let in_the_file = |cause: String| file.error_at(key.span(), cause);
        let Some(&flag) = flags.iter().find(|flag| name_of(flag) == key.get_ref()) else {
            let names: Vec<_> = flags.iter().map(|flag| name_of(flag)).collect();
            return Err(in_the_file(Error::unknown_name("key", key.get_ref(), &names).to_string()));
        };
        if !is_given(flag) {
            let own = from_the_file(flag, value).map_err(in_the_file)?;
            fault_in(queenlab, &[&start[..], &own].concat())
                .map_or(Ok(()), |cause| Err(in_the_file(cause)))?;
            expanded.extend(own);
        }
    }
    if !expanded.iter().any(|word| word.to_string_lossy().starts_with("--csv=")) {
        expanded.push(word("csv", &default_csv));
    }
    Ok(expanded)
}

fn name_of(flag: &Arg) -> &str {
    flag.get_long().unwrap_or_default()
}

/// A flag and its value in one word, so that the value may start with a dash.
fn word(name: &str, value: &OsStr) -> OsString {
    [format!("--{name}=").as_ref(), value].into_iter().collect()
}

fn whole_path(path: &OsStr) -> Result<OsString> {
    if is_standard_input(Path::new(path)) {
        return Ok(path.into());
    }
    Ok(std::path::absolute(path).map_err(Error::io("find the current folder"))?.into())
}

/// What is wrong with `words`, apart from flags that they lack.
fn fault_in(queenlab: &Command, words: &[OsString]) -> Option<String> {
    let error = queenlab.clone().try_get_matches_from(words).err()?;
    let message = error.to_string();
    let cause = joined(message.lines().take_while(|line| !line.is_empty()).map(str::trim), " ");
    (error.kind() != ErrorKind::MissingRequiredArgument)
        .then(|| cause.trim_start_matches("error: ").into())
}

/// The words for a flag that the user has typed. Its paths must still start from the folder where that was.
fn from_the_command_line(flag: &Arg, given: &ArgMatches) -> Result<Vec<OsString>> {
    let name = name_of(flag);
    if !flag.get_action().takes_values() {
        return Ok(vec![format!("--{name}").into()]);
    }
    let is_a_path = flag.get_value_parser().type_id() == TypeId::of::<PathBuf>();
    let values = given.get_raw(flag.get_id().as_str()).into_iter().flatten();
    values
        .map(|value| Ok(word(name, &if is_a_path { whole_path(value)? } else { value.into() })))
        .collect()
}

/// The words for a key of the file, or what is wrong with its value.
fn from_the_file(flag: &Arg, value: &Value) -> Result<Vec<OsString>, String> {
    let name = name_of(flag);
    if !flag.get_action().takes_values() {
        let is_set = value.as_bool().ok_or(format!("{name} must be true or false"))?;
        return Ok(if is_set { vec![format!("--{name}").into()] } else { Vec::new() });
    }
    let text = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Array(_) | Value::Table(_) => {
            Err(format!("{name} cannot have a list or a table inside another"))
        }
        other => Ok(other.to_string()),
    };
    let mut values: Vec<String> = match value {
        Value::Array(items) => items.iter().map(text).collect::<Result<_, _>>()?,
        Value::Table(named) => named
            .iter()
            .map(|(name, value)| Ok(format!("{name}={}", text(value)?)))
            .collect::<Result<_, String>>()?,
        other => vec![text(other)?],
    };
    if name == "board" {
        values = values
            .iter()
            .map(|pattern| files_matching(pattern))
            .collect::<Result<Vec<_>, _>>()?
            .concat();
    } else if !matches!(flag.get_action(), ArgAction::Append) {
        values = vec![values.join(",")];
    }
    let as_word = |value: &String| {
        let whole = OUTPUTS.contains(&name).then(|| whole_path(value.as_ref()).ok()).flatten();
        word(name, whole.as_deref().unwrap_or(value.as_ref()))
    };
    Ok(values.iter().map(as_word).collect())
}

/// The files that `pattern` names, in alphabetical order. No shell is there to expand it.
fn files_matching(pattern: &str) -> Result<Vec<String>, String> {
    if Path::new(pattern).exists() {
        return Ok(vec![pattern.into()]);
    }
    let found = glob::glob(pattern).into_iter().flatten().flatten();
    let files: Vec<_> = found.map(|path| path.to_string_lossy().into_owned()).collect();
    if files.is_empty() {
        Err(format!("no file in the study's folder matches {pattern}"))
    } else {
        Ok(files)
    }
}
