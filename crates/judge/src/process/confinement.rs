//! Confining a child with Landlock, which Linux offers to any user since version 5.13.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, RulesetStatus, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

/// The newest version of Landlock that was tested. An older kernel enforces those rules that it knows.
const VERSION: ABI = ABI::V10;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
/// Python's `multiprocessing` keeps its locks here.
const SHARED_MEMORY: &str = "/dev/shm";

/// Rules that forbid every file, the network, and signals to other processes.
fn nothing_allowed() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()
}

pub(super) fn is_available() -> bool {
    nothing_allowed().is_ok_and(|rules| Option::<OwnedFd>::from(rules).is_some())
}

/// Lets `command` read only below `readable`, and change files only below `writable` and `scratch`.
#[allow(unsafe_code, reason = "only `pre_exec` can restrict a child and not this process")]
pub(super) fn confine(
    command: &mut Command,
    readable: &[PathBuf],
    writable: &[PathBuf],
    scratch: &Path,
) -> Result<(), RulesetError> {
    // Even root must not make a device file, which would open the whole disk.
    let write = AccessFs::from_all(VERSION) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
    // What a program cannot list, it cannot "clean up". That protects its own files from `rm -r ../*`, and
    // those of other programs in the shared memory.
    let write_unlisted = write & !AccessFs::ReadDir;
    let rules = nothing_allowed()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
        .add_rules(path_beneath_rules(writable, write))?
        .add_rules(path_beneath_rules(DEVICES, write))?
        .add_rules(path_beneath_rules([scratch, Path::new(SHARED_MEMORY)], write_unlisted))?;
    let mut rules = Some(rules);
    // Root's other powers reach past Landlock, for example to the environment of every process.
    let kept = capabilities(None).map(|own| own.permitted & CapabilitySet::DAC_OVERRIDE);
    let kept = kept.unwrap_or(CapabilitySet::empty());
    let powers =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    // SAFETY: the closure makes system calls and allocates nothing, as is required after `fork`.
    unsafe {
        command.pre_exec(move || match rules.take().map(RulesetCreated::restrict_self) {
            Some(Ok(status)) if status.ruleset != RulesetStatus::NotEnforced => {
                Ok(set_capabilities(None, powers)?)
            }
            // The program must never run without its confinement.
            _ => Err(io::Error::from_raw_os_error(libc::ENOSYS)),
        });
    }
    Ok(())
}
