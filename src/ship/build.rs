//! Compiling the bot with cargo, in a folder of its own.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::platform::Platform;
use super::sources::{self, Sources};
use crate::error::{AtPath, Error, Result};

/// The subfolders that are rewritten. Their names keep them apart from whatever else `--cache` holds.
const PACKAGE: &str = "rowsmith-bot-sources";
const ENGINE: &str = "rowsmith-web-sources";
const VENDORED: &str = "rowsmith-bot-vendored";
const USE_VENDORED: &str =
    "[source.crates-io]\nreplace-with = \"vendored\"\n\n[source.vendored]\ndirectory = \"vendor\"\n";

/// A program of the package: its name, and the flags that it is compiled with.
type Program = (&'static str, &'static [&'static str]);
const BOT: Program = ("rowsmith-bot", &["-Ctarget-feature=+crt-static"]);
/// It has the stack of a native program.
const WEB: Program = (sources::ENGINE, &["-Ctarget-feature=+simd128", "-Clink-arg=-zstack-size=8388608"]);

/// The build folder, held against other `ship` commands until it is dropped.
pub struct Workspace {
    folder: PathBuf,
    /// Hears of progress.
    tell: fn(String),
    _lock: File,
}

impl Workspace {
    /// Opens `folder`, or by default the user's cache.
    pub fn open(folder: Option<PathBuf>, tell: fn(String)) -> Result<Workspace> {
        let folder = folder.or_else(default_folder);
        let folder = folder.ok_or_else(|| Error::input("no home folder to build in; pass --cache DIR"))?;
        fs::create_dir_all(&folder).at(&folder)?;
        let folder = std::path::absolute(&folder).at(&folder)?;
        let path = folder.join("rowsmith-ship.lock");
        let lock = File::create(&path).at(&path)?;
        if lock.try_lock().is_err() {
            tell("waiting for another ship to finish".into());
            lock.lock().at(&path)?;
        }
        tell(format!("building in {}", folder.display()));
        Ok(Workspace { folder, tell, _lock: lock })
    }

    /// Builds the bot from `sources`, and returns its path.
    pub(super) fn build(&self, sources: &Sources, platform: &Platform) -> Result<PathBuf> {
        self.compile(&self.lay_out(PACKAGE, sources)?, BOT, platform, &["--locked", "--features", "hangup"])
    }

    /// The same for the page's engine.
    pub(super) fn build_engine(&self, sources: &Sources) -> Result<PathBuf> {
        self.compile(
            &self.lay_out(ENGINE, sources)?,
            WEB,
            &Platform::web(),
            &["--locked", "--features", "analysis"],
        )
    }

    /// `sources` with those of every crate that they need, and the bot built from these alone.
    pub(super) fn vendor(&self, sources: &Sources) -> Result<(Sources, PathBuf)> {
        let (package, platform) = (self.lay_out(VENDORED, sources)?, Platform::own());
        self.run(cargo(&package).args(["vendor", "--quiet", "--respect-source-config"]), &platform)?;
        let config = package.join(".cargo/config.toml");
        write(&config, USE_VENDORED.as_bytes()).at(&config)?;
        Ok((sources::read(&package)?, self.compile(&package, BOT, &platform, &["--frozen"])?))
    }

    /// Writes the package afresh, unless it is there already: then cargo has nothing to do.
    fn lay_out(&self, name: &str, sources: &Sources) -> Result<PathBuf> {
        let package = self.folder.join(name);
        if sources::read(&package).ok().as_ref() != Some(sources) {
            match fs::remove_dir_all(&package) {
                Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(Error::io(&package, cause)),
                _ => sources
                    .iter()
                    .try_for_each(|(path, bytes)| write(&package.join(path), bytes))
                    .at(&package)?,
            }
        }
        Ok(package)
    }

    fn compile(
        &self,
        package: &Path,
        (name, flags): Program,
        platform: &Platform,
        options: &[&str],
    ) -> Result<PathBuf> {
        // These flags replace the user's, which may name a processor that the contest's server lacks.
        let mut flags: Vec<String> =
            flags.iter().chain(&["-Cstrip=symbols"]).map(|&flag| flag.into()).collect();
        // Panic messages hold the paths of sources, and an entry should not tell its author's login.
        let home = env::home_dir().filter(|home| home.parent().is_some());
        flags.extend(home.map(|home| format!("--remap-path-prefix={}=~", home.display())));

        let (mut command, target) = (cargo(package), self.folder.join("target"));
        command.args(["build", "--release", "--no-default-features", "--bin", name]).args(options);
        // With a target named, the flags spare the macros, which cannot be linked statically.
        command.args(["--target", &platform.to_string(), "--target-dir"]).arg(&target);
        self.run(command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")), platform)?;
        Ok(target.join(platform.to_string()).join("release").join(platform.program(name)))
    }

    /// Passes cargo's progress on. Its complaints wait, as one missing tool can cause hundreds.
    fn run(&self, cargo: &mut Command, platform: &Platform) -> Result<()> {
        let failed =
            |cause| Error::failure(format!("cannot run cargo, which ship needs to build the bot: {cause}"));
        let (mut child, mut complaint) = (cargo.spawn().map_err(failed)?, String::new());
        for line in BufReader::new(child.stderr.take().expect("it was piped")).split(b'\n') {
            let line = String::from_utf8_lossy(&line.map_err(failed)?).into_owned();
            match line.split_whitespace().next() {
                Some("Compiling" | "Downloaded" | "Updating" | "Blocking") => (self.tell)(line),
                _ => complaint.extend([&line, "\n"]),
            }
        }
        match child.wait().map_err(failed)? {
            status if status.success() => Ok(()),
            _ if complaint.contains("not find specification for target") => Err(Error::input(format!(
                "--target: Rust knows no {platform}; `rustc --print target-list` has those that it does"
            ))),
            status => Err(Error::failure(
                (platform.lacks(&complaint))
                    .unwrap_or_else(|| format!("cargo could not build the bot ({status})\n{complaint}")),
            )),
        }
    }
}

fn default_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("rowsmith/ship"))
}

/// Writes a file, and makes its folder if that is missing.
pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes))
}

fn cargo(package: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.env("CARGO_TERM_COLOR", "never").current_dir(package);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    command
}
