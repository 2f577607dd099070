//! The checkpoint file, version 1: a few lines of text and their checksum.

use std::collections::BTreeSet;
use std::fmt;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::time::SystemTime;

use crate::board::Problem;
use crate::error::{Error, Result};
use crate::sys::digest::sha256_hex;
use crate::sys::files;

const MAGIC: &str = "queenlab-checkpoint";
const VERSION: &str = "1";
pub(super) const MAX_BYTES: u64 = 16 << 20;
const MAX_SHARDS: usize = 1_000_000;
/// A bound on the sum in one file. No real count comes near it, and it keeps the total of all shards within
/// 128 bits.
const MAX_SUM: u128 = 1 << 100;

/// Part `index` of `count` parts, numbered from 1. A shard has every `count`-th job. Neighbouring jobs cost
/// about the same, so all shards take about equally long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub fn has(self, job: usize) -> bool {
        job % self.count == self.index - 1
    }

    /// The number of jobs in this shard, if there are `jobs` in all.
    pub fn share_of(self, jobs: usize) -> usize {
        jobs / self.count + usize::from(self.index <= jobs % self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((index, count)) = text.split_once('/')
            && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
            && (1..=count).contains(&index)
            && count <= MAX_SHARDS
        {
            return Ok(Self { index, count });
        }
        Err(format!("expected I/K, with I from 1 to K and K at most {MAX_SHARDS}"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// The content of a checkpoint file: which count and shard it is for, and how far the count has got.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Record {
    pub problem_id: String,
    pub size: usize,
    pub colors: usize,
    /// Names the way in which the work is cut into jobs.
    pub scheme: String,
    pub shard: Shard,
    /// Whether each job is done. There is an entry for every job of the whole count, not only for those of
    /// this shard.
    pub done: Vec<bool>,
    /// The sum of the counts of the jobs that are done.
    pub sum: u128,
    /// A random number that a new file gets and a copy keeps, so that a copy is not taken for a
    /// second count. Older files have neither this nor `counted_on`.
    pub file_id: Option<String>,
    /// Each combination of vector instruction set and CPU model that has counted jobs of this file.
    pub counted_on: BTreeSet<String>,
}

impl Record {
    pub fn new(problem: &Problem, scheme: String, jobs: usize, shard: Shard) -> Self {
        Self {
            problem_id: problem.digest(),
            size: problem.size(),
            colors: problem.colors(),
            scheme,
            shard,
            done: vec![false; jobs],
            sum: 0,
            file_id: Some(format!("{:016x}", RandomState::new().hash_one(SystemTime::now()))),
            counted_on: BTreeSet::new(),
        }
    }

    /// The jobs of this shard that are not done.
    pub fn pending(&self) -> impl Iterator<Item = usize> {
        (0..self.done.len()).filter(|&job| self.shard.has(job) && !self.done[job])
    }

    pub fn to_text(&self) -> String {
        let Self { problem_id, size, colors, scheme, shard, done, sum, file_id, counted_on } = self;
        // Each hex digit holds the `done` flags of four jobs, with the first job in its lowest bit.
        let digit = |jobs: &[bool]| {
            let value = jobs.iter().rev().fold(0, |value, &done| 2 * value + u8::from(done));
            format!("{value:x}")
        };
        let digits: String = done.chunks(4).map(digit).collect();
        let jobs = done.len();
        let mut body = format!(
            "{MAGIC} {VERSION}\nproblem {problem_id}\nn {size}\ncolors {colors}\nscheme {scheme}\nshard {shard}\njobs {jobs}\ndone {digits}\npartial-sum {sum}\n"
        );
        body.extend(file_id.iter().map(|id| format!("file-id {id}\n")));
        body.extend(counted_on.iter().map(|machine| format!("counted-on {machine}\n")));
        format!("{body}sha256 {}\n", sha256_hex([&body]))
    }

    /// The record in the file at `path`, or `None` unless that is a valid checkpoint. Of a file of any other
    /// kind, only the start is read.
    pub fn read_if_checkpoint(path: &Path) -> Option<Self> {
        // Only a regular file is opened, because opening a named pipe would wait for a writer.
        if !path.is_file() {
            return None;
        }
        let mut start = [0; MAGIC.len()];
        File::open(path).ok()?.read_exact(&mut start).ok()?;
        if start != MAGIC.as_bytes() {
            return None;
        }
        Self::parse(path, &files::read(path, MAX_BYTES).ok()?).ok()
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        // Copying from Windows may have changed the line ends.
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let version =
            text.lines().next().and_then(|line| line.strip_prefix(MAGIC)?.strip_prefix(' '));
        let record = match (version, text.rsplit_once("sha256 ")) {
            (None, _) => Err("is not a checkpoint"),
            (Some(VERSION), Some((body, checksum)))
                if sha256_hex([body]) == checksum.trim_end() =>
            {
                Self::from_fields(body).ok_or("is damaged: its fields do not fit together")
            }
            (Some(VERSION), _) => Err("is damaged: its checksum does not match"),
            (Some(_), _) => Err("is damaged, or from a later version of queenlab"),
        };
        record.map_err(|reason| refusal(path, reason))
    }

    fn from_fields(body: &str) -> Option<Self> {
        let fields = |name: &'static str| {
            body.lines().filter_map(move |line| line.strip_prefix(name)?.strip_prefix(' '))
        };
        let field = |name| fields(name).next();
        let digits: Vec<_> =
            field("done")?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        let jobs =
            field("jobs")?.parse().ok().filter(|jobs: &usize| jobs.div_ceil(4) == digits.len())?;
        let record = Self {
            problem_id: field("problem")?.into(),
            size: field("n")?.parse().ok()?,
            colors: field("colors")?.parse().ok()?,
            scheme: field("scheme")?.into(),
            shard: field("shard")?.parse().ok()?,
            done: (0..jobs).map(|job| digits[job / 4] >> (job % 4) & 1 == 1).collect(),
            sum: field("partial-sum")?.parse().ok().filter(|&sum| sum < MAX_SUM)?,
            file_id: field("file-id").map(String::from),
            counted_on: fields("counted-on").map(String::from).collect(),
        };
        let has_foreign_job = (0..jobs).any(|job| record.done[job] && !record.shard.has(job));
        if has_foreign_job { None } else { Some(record) }
    }
}

/// The error for a file that cannot be used. `reason` continues a sentence that starts with its name.
pub(super) fn refusal(path: &Path, reason: &str) -> Error {
    Error::Input(format!("{} {reason}; it is left untouched", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_comes_back_whole_or_is_refused() {
        let mut record =
            Record::new(&Problem::open(12), "scheme".into(), 11, Shard { index: 2, count: 3 });
        record.done[4] = true;
        record.done[10] = true;
        record.sum = 777;
        record.counted_on.extend(["avx2 on one CPU".into(), "neon on another".into()]);
        let path = Path::new("file");
        let text = record.to_text().into_bytes();
        assert_eq!(Record::parse(path, &text).unwrap(), record);
        assert_eq!(record.pending().collect::<Vec<_>>(), [1, 7]);
        for place in 0..text.len() - 1 {
            assert!(Record::parse(path, &text[..place]).is_err(), "cut at {place}");
            let mut changed = text.clone();
            changed[place] ^= 1;
            assert!(Record::parse(path, &changed).is_err(), "changed at {place}");
        }
    }
}
