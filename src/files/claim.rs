//! The sole right to write an output. Every command takes it before its work starts.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::atomic::{folder_of, write};
use super::lock;
use crate::error::{AtPath, Error, Result};

/// What the name of a claim's lock file ends with.
const LOCK_ENDING: &str = ".rowsmith-lock";

/// The endings that suit one kind of output, the usual one first.
#[derive(Clone, Copy)]
pub struct Endings(&'static [&'static str]);

impl Endings {
    pub const WEIGHTS: Endings = Endings(&["weights", "bin"]);
    pub const GAMES: Endings = Endings(&["games", "bin"]);
    pub const SGF: Endings = Endings(&["sgf", "txt"]);
    pub const REVIEW: Endings = Endings(&["sgf", "html", "htm", "txt"]);
    pub const PSQ: Endings = Endings(&["psq", "txt"]);
    pub const TEXT: Endings = Endings(&["txt", "text", "pos"]);
    pub const CSV: Endings = Endings(&["csv", "txt"]);
    pub const HTML: Endings = Endings(&["html", "htm", "txt"]);
    pub const JSON: Endings = Endings(&["jsonl", "json", "txt"]);
    pub const NPZ: Endings = Endings(&["npz"]);
    pub const LOG: Endings = Endings(&["log", "txt"]);
    pub const BOOK: Endings = Endings(&["book", "txt"]);
    pub const PROOF: Endings = Endings(&["proof", "bin"]);
    /// For a folder, or a name that the command chose itself.
    pub const ANY: Endings = Endings(&[]);

    /// Refuses a name with any other ending. A name may have none, as `best` and `try-0.5` do.
    pub fn check(self, path: &Path) -> Result<()> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let is_ending = ending.chars().all(char::is_alphanumeric) && ending.contains(char::is_alphabetic);
        match self.0.first() {
            Some(usual) if is_ending && !self.0.contains(&ending.as_str()) => Err(Error::in_file(
                path,
                format!("this output cannot be written as .{ending}; end its name in .{usual}"),
            )),
            _ => Ok(()),
        }
    }
}

/// While this lives, no other job can claim the same path.
///
/// The output itself may not exist yet, and is replaced when it is written. So the lock is on a hidden
/// file beside it. One that a kill left behind holds nothing back, and goes with the next claim.
pub struct Claim {
    path: PathBuf,
    lock_path: PathBuf,
    _lock: Handle,
}

impl Claim {
    /// Claims a file that holds nothing to lose, or one that `force` gives up.
    ///
    /// `inputs` are the files that the command reads, which not even `force` gives up.
    pub fn file(path: &Path, endings: Endings, force: bool, inputs: &[PathBuf]) -> Result<Claim> {
        endings.check(path)?;
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(Error::in_file(path, "exists and is not a plain file"));
        }
        check_not_input(path, inputs)?;
        let claim = Claim::of(path)?;
        check_vacant(path, force).map(|()| claim)
    }

    /// Claims `path`, whatever is there. The folder that holds it is made if it is missing.
    pub fn of(path: &Path) -> Result<Claim> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let (folder, name) = (folder_of(&real), real.file_name().unwrap_or_default().to_string_lossy());
        // A file's name has at most 255 bytes.
        let lock_path = folder.join(format!(".{}{LOCK_ENDING}", &name[..name.floor_char_boundary(200)]));
        fs::create_dir_all(folder).at(folder)?;
        loop {
            let file = File::options().read(true).append(true).create(true).open(&lock_path).at(path)?;
            // A file system with no locks is no reason to refuse.
            if let Err(TryLockError::WouldBlock) = lock::take(&file) {
                return Err(Error::in_file(path, "another job is writing to it; choose another name"));
            }
            // The job before may have deleted the file between the opening and the locking.
            let held = Handle::from_file(file).at(path)?;
            if Handle::from_path(&lock_path).is_ok_and(|found| found == held) {
                return Ok(Claim { path: path.to_owned(), lock_path, _lock: held });
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the whole output atomically.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        write(&self.path, bytes)
    }

    /// Whether `path` is the lock file of some claim.
    pub fn is_lock(path: &Path) -> bool {
        path.as_os_str().as_encoded_bytes().ends_with(LOCK_ENDING.as_bytes())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.lock_path);
    }
}

/// Refuses an output that is one of the files that the command reads.
pub fn check_not_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    if path.exists() && inputs.iter().any(|input| is_same(input, path)) {
        let cause = "is an input of this command, which not even --force replaces; choose another name";
        return Err(Error::in_file(path, cause));
    }
    Ok(())
}

/// Whether two paths lead to one file or folder, by whatever links, or would once it is made.
pub fn is_same(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(
            path.parent()?
                .canonicalize()
                .map_or(path.clone(), |folder| folder.join(path.file_name().unwrap_or_default())),
        )
    };
    // Opening a pipe to compare it would disturb its writer.
    if [one, other].iter().all(|path| path.is_file() || path.is_dir()) {
        same_file::is_same_file(one, other).unwrap_or(false)
    } else {
        place(one) == place(other)
    }
}

/// Refuses a path at which there is anything, unless `force` gives that up.
pub fn check_vacant(path: &Path, force: bool) -> Result<()> {
    if !force && path.symlink_metadata().is_ok() {
        return Err(Error::in_file(path, "already exists; choose another name or pass --force"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_spares_what_is_there_and_shuts_out_a_second() {
        let folder = tempfile::tempdir().unwrap();
        let [path, link] = ["games.SGF", "link"].map(|name| folder.path().join(name));
        fs::write(&path, b"precious").unwrap();
        fs::hard_link(&path, &link).unwrap();
        let fault = |endings, force, inputs| Claim::file(&path, endings, force, inputs).err().unwrap();
        assert!(fault(Endings::SGF, false, &[]).to_string().contains("pass --force"));
        assert!(fault(Endings::SGF, true, std::slice::from_ref(&link)).to_string().contains("is an input"));
        assert!(fault(Endings::CSV, true, &[]).to_string().contains("end its name in .csv"));

        let first = Claim::file(&path, Endings::SGF, true, &[]).unwrap();
        first.write(b"new").unwrap();
        assert!(fault(Endings::SGF, true, &[]).to_string().contains("another job"));
        drop(first);
        assert!(Claim::file(&path, Endings::SGF, true, &[]).is_ok());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_name_has_no_ending_or_one_that_suits_its_output() {
        for (name, endings, fits) in [
            ("a.txt", Endings::CSV, true),
            ("a.txt", Endings::GAMES, false),
            ("a.HTM", Endings::HTML, true),
            ("a.sgf.gz", Endings::SGF, false),
            ("a.npz", Endings::SGF, false),
            ("a.7z", Endings::SGF, false),
            ("a.unheardof", Endings::WEIGHTS, false),
            ("best", Endings::WEIGHTS, true),
            ("try-0.5", Endings::WEIGHTS, true),
            ("v1.2-final", Endings::WEIGHTS, true),
        ] {
            assert_eq!(endings.check(Path::new(name)).is_ok(), fits, "{name}");
        }
    }
}
