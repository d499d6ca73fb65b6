//! A program's memory as Gomocup's referee counts it: the unique set size, its descendants included.

use std::fs;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// Whether the process `root` and its descendants hold over `most` bytes.
///
/// Only Linux tells the unique size. Elsewhere the resident size stands for it, which is never less.
pub fn is_over(root: u32, most: u64) -> bool {
    let (mut system, wanted) = (System::new(), ProcessRefreshKind::nothing().without_tasks().with_memory());
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let (all, root) = (system.processes(), Pid::from_u32(root));
    let ancestors = |pid| std::iter::successors(Some(pid), |pid| all.get(pid)?.parent()).take(all.len());
    let family =
        Vec::from_iter(all.values().filter(|process| ancestors(process.pid()).any(|pid| pid == root)));
    // The kernel walks every page for the unique size, so that is asked only if it can matter.
    family.iter().map(|process| process.memory()).sum::<u64>() > most
        && family.iter().map(|process| unique(process.pid()).unwrap_or(process.memory())).sum::<u64>() > most
}

fn unique(pid: Pid) -> Option<u64> {
    let sizes = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let bytes = |line: &str| Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? << 10);
    sizes.lines().filter(|line| line.starts_with("Private_")).map(bytes).sum()
}
