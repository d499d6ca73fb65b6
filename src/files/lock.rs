//! A lock on a file. The system lets go of it however the process ends.

use std::fs::{File, TryLockError};
use std::thread;
use std::time::Duration;

/// Locks `file` for this process alone.
///
/// It tries for half a second, because [`is_held`] takes the lock for an instant, and a process that
/// is being killed keeps its own for a little longer.
pub fn take(file: &File) -> Result<(), TryLockError> {
    for _ in 0..25 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(20)),
            outcome => return outcome,
        }
    }
    file.try_lock()
}

/// Whether some job has locked `file`.
pub fn is_held(file: &File) -> bool {
    matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))
}
