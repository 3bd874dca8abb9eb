//! What the runner needs from the system: processes, their costs, and facts about the machine.
//! It holds all of the experiment's `unsafe`. Without Linux's /proc, the offspring are one process
//! group, and their memory is known only when they have ended.
#![allow(unsafe_code)]

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

/// The process group of the program that this worker started.
static GROUP: Mutex<Option<libc::pid_t>> = Mutex::new(None);

pub(super) struct Usage {
    pub(super) cpu_seconds: f64,
    pub(super) peak_mib: f64,
}

/// On Linux this stays the running program even if a new build replaces its file.
pub(super) fn own_executable() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() { Ok(link) } else { std::env::current_exe() }
}

fn group() -> MutexGuard<'static, Option<libc::pid_t>> {
    GROUP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the one program whose processes are "the offspring" below.
pub(super) fn spawn_supervised(command: &mut Command) -> io::Result<Child> {
    #[cfg(target_os = "linux")]
    // SAFETY: these calls of `prctl` take no pointers, and are safe between fork and exec.
    unsafe {
        // Orphans come to this process, so that none can hide by leaving its parent.
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
    let mut group = group();
    let child = command.process_group(0).spawn()?;
    *group = child.id().try_into().ok();
    Ok(child)
}

pub(super) fn ask_offspring_to_end() {
    signal(group().map(|group| -group), libc::SIGTERM);
}

pub(super) fn kill_offspring() {
    let members = group().map(|group| -group);
    signal(members.into_iter().chain(descendants()), libc::SIGKILL);
}

/// Kills and reaps the offspring, which adds their costs to [`offspring_usage`].
pub(super) fn end_offspring() {
    let started = Instant::now();
    kill_offspring();
    // The number may go to a stranger once the group is empty.
    *group() = None;
    // A process that is stuck in the kernel cannot be waited for without end.
    while started.elapsed() < Duration::from_secs(10) {
        // SAFETY: a null pointer asks for no status.
        match unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } {
            ..0 => break,
            0 => {
                kill_offspring();
                thread::sleep(Duration::from_millis(1));
            }
            _ => {}
        }
    }
}

pub(super) fn end_offspring_and_exit() -> ! {
    end_offspring();
    // SAFETY: it takes no pointers. Unlike `exit`, it runs no C++ destructors under a busy HiGHS.
    unsafe { libc::_exit(1) }
}

fn signal(targets: impl IntoIterator<Item = libc::pid_t>, signal: libc::c_int) {
    for target in targets {
        // SAFETY: it takes no pointers.
        unsafe { libc::kill(target, signal) };
    }
}

fn descendants() -> Vec<libc::pid_t> {
    let with_parent = |entry: fs::DirEntry| {
        let pid: libc::pid_t = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // "pid (name) state parent ...", where the name may hold anything.
        let stat = String::from_utf8_lossy(&stat);
        let parent = stat.rsplit_once(')')?.1.split_whitespace().nth(1)?;
        Some((pid, parent.parse::<libc::pid_t>().ok()?))
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut others: Vec<_> = entries.filter_map(with_parent).collect();
    let mut family = vec![std::process::id() as libc::pid_t];
    let mut next = 0;
    while let Some(&elder) = family.get(next) {
        family.extend(others.extract_if(.., |(_, parent)| *parent == elder).map(|(pid, _)| pid));
        next += 1;
    }
    family.split_off(1)
}

/// The resident memory of all living offspring together.
pub(super) fn offspring_memory_mib() -> f64 {
    let resident = |pid| proc_mib(&format!("/proc/{pid}/status"), "VmRSS");
    descendants().into_iter().filter_map(resident).sum()
}

pub(super) fn offspring_usage() -> Usage {
    usage(libc::RUSAGE_CHILDREN)
}

pub(super) fn own_usage() -> Usage {
    let usage = usage(libc::RUSAGE_SELF);
    // On Linux the peak in `getrusage` includes what the parent held before the exec.
    Usage { peak_mib: proc_mib("/proc/self/status", "VmHWM").unwrap_or(usage.peak_mib), ..usage }
}

fn usage(who: libc::c_int) -> Usage {
    // SAFETY: `rusage` is plain numbers, so zeros are a valid value, and the pointer is to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(who, &raw mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let per_mib = if cfg!(target_os = "macos") { 1024.0 * 1024.0 } else { 1024.0 };
    Usage {
        cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        peak_mib: usage.ru_maxrss as f64 / per_mib,
    }
}

/// How a process ended, with the last of what it wrote to standard error.
pub(super) fn obituary(status: ExitStatus, stderr: &str) -> String {
    const LAST_LETTERS: usize = 400;
    let how = match status.code() {
        Some(code) => format!("exit status {code}"),
        None if status.signal() == Some(libc::SIGKILL) => {
            format!("{status}, which the system sends when memory runs out")
        }
        None => status.to_string(),
    };
    let stderr = stderr.trim();
    // Whole lines, since half a path could not be cleaned of this machine's folders.
    let starts = std::iter::once(0).chain(stderr.match_indices('\n').map(|(at, _)| at + 1));
    let mut tails = starts.map(|start| &stderr[start..]);
    let tail = tails.find(|tail| tail.len() <= LAST_LETTERS || !tail.contains('\n'));
    tail.filter(|tail| !tail.is_empty()).map_or(how.clone(), |tail| format!("{how}: {tail}"))
}

/// The value of a line "key: value" in a file of /proc.
fn proc_value(path: &str, key: &str) -> Option<String> {
    let bytes = fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().into())
}

fn proc_mib(path: &str, key: &str) -> Option<f64> {
    Some(proc_value(path, key)?.strip_suffix(" kB")?.parse::<f64>().ok()? / 1024.0)
}

pub(super) fn cpu_model() -> Option<String> {
    proc_value("/proc/cpuinfo", "model name")
}

pub(super) fn total_memory_mib() -> Option<u64> {
    proc_mib("/proc/meminfo", "MemTotal").map(|mib| mib as u64)
}
