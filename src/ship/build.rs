//! Compiling the bot with cargo, in a folder of its own.

use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::sources::Sources;
use crate::error::{AtPath, Error, Result};

/// The platform that this workshop was built for, and so can check a bot on.
const TARGET: &str = env!("ROWSMITH_TARGET");
/// The subfolder that is rewritten. Its name keeps it apart from whatever else `--cache` holds.
const PACKAGE: &str = "rowsmith-bot-sources";

/// The build folder, held against other `ship` commands until it is dropped.
pub struct Workspace {
    folder: PathBuf,
    _lock: File,
}

impl Workspace {
    /// Opens `folder`, or by default the user's cache.
    pub fn open(folder: Option<PathBuf>, tell: impl Fn(String)) -> Result<Workspace> {
        if !TARGET.contains("linux") {
            return Err(Error::failure(format!("ship builds a Linux bot, and this is {TARGET}")));
        }
        let folder = folder.or_else(default_folder);
        let folder = folder.ok_or_else(|| Error::input("no home folder to build in; pass --cache DIR"))?;
        fs::create_dir_all(&folder).at(&folder)?;
        let folder = folder.canonicalize().at(&folder)?;
        let path = folder.join("rowsmith-ship.lock");
        let lock = File::create(&path).at(&path)?;
        if lock.try_lock().is_err() {
            tell("waiting for another ship to finish".into());
            lock.lock().at(&path)?;
        }
        tell(format!("building in {}", folder.display()));
        Ok(Workspace { folder, _lock: lock })
    }

    /// Builds the bot from `sources`, and returns its path.
    pub fn build(&self, sources: &Sources) -> Result<PathBuf> {
        let (package, target) = (self.folder.join(PACKAGE), self.folder.join("target"));
        lay_out(&package, sources).at(&package)?;
        let status = cargo_build(&package, &target).status().map_err(|cause| {
            Error::failure(format!("cannot run cargo, which ship needs to build the bot: {cause}"))
        })?;
        if !status.success() {
            return Err(Error::failure(format!("cargo could not build the bot ({status}); see above")));
        }
        Ok(target.join(TARGET).join("release/rowsmith-bot"))
    }
}

fn default_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("rowsmith/ship"))
}

/// Writes the package afresh, unless it is there already: then cargo has nothing to do.
fn lay_out(package: &Path, sources: &Sources) -> io::Result<()> {
    if sources.iter().all(|(path, bytes)| fs::read(package.join(path)).is_ok_and(|found| found == *bytes)) {
        return Ok(());
    }
    fs::remove_dir_all(package).or_else(|e| if e.kind() == ErrorKind::NotFound { Ok(()) } else { Err(e) })?;
    for (path, bytes) in sources {
        let path = package.join(path);
        fs::create_dir_all(path.parent().unwrap_or(package))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

fn cargo_build(package: &Path, target: &Path) -> Command {
    // These flags replace the user's, which may name a processor that the contest's server lacks.
    let mut flags = vec!["-Ctarget-feature=+crt-static".to_owned(), "-Cstrip=symbols".to_owned()];
    // Panic messages hold the paths of sources, and an entry should not tell its author's login.
    let home = env::home_dir().filter(|home| home.parent().is_some());
    flags.extend(home.map(|home| format!("--remap-path-prefix={}=~", home.display())));

    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(["build", "--release", "--locked", "--no-default-features", "--bin", "rowsmith-bot"]);
    // With a target named, the flags spare the macros, which cannot be linked statically.
    command.args(["--target", TARGET, "--target-dir"]).arg(target);
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    command.current_dir(package).stdin(Stdio::null()).stdout(io::stderr());
    command
}
