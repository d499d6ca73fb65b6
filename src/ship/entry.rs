//! The files of an entry, and the manifest that says what they hold.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::build::{self, Workspace};
use super::check::{self, Checked};
use super::contents::{Contents, Filled};
use super::platform::Platform;
use super::sources::{self, Identity};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Claim, Endings};
use crate::stop::Stop;

/// The manifest in a folder of sources.
const SOURCE_MANIFEST: &str = "rowsmith-entry.json";
/// All else that is written at the top of that folder.
const SOURCE_PARTS: [&str; 8] =
    ["Cargo.toml", "Cargo.lock", "README.md", "LICENSE", ".cargo", "src", "weights", "vendor"];

/// What to ship, and where.
pub struct Entry<'a> {
    pub contents: &'a Contents,
    pub identity: &'a Identity,
    pub platform: Platform,
    pub folder: PathBuf,
    /// Whether the folder gets sources in place of programs.
    pub is_source: bool,
}

/// What an entry holds.
#[derive(Clone, Serialize)]
pub struct Manifest {
    /// Of this format.
    format: u32,
    #[serde(flatten)]
    identity: Identity,
    version: &'static str,
    target: String,
    pub files: Vec<String>,
    /// The program's size.
    pub bytes: usize,
    crc32: String,
    pub slots: Vec<Filled>,
    pub checks: Vec<String>,
    pub not_run: Option<String>,
}

impl Manifest {
    /// For a program of these `bytes`, with no checks yet.
    pub(super) fn new(
        identity: &Identity,
        platform: &Platform,
        contents: &Contents,
        files: Vec<String>,
        bytes: &[u8],
    ) -> Manifest {
        Manifest {
            format: 1,
            identity: identity.clone(),
            version: env!("CARGO_PKG_VERSION"),
            target: platform.to_string(),
            files,
            bytes: bytes.len(),
            crc32: format!("{:08x}", crc32fast::hash(bytes)),
            slots: contents.filled(),
            checks: Vec::new(),
            not_run: None,
        }
    }
}

impl Entry<'_> {
    /// Claims the entry's files before the build, and checks that nothing would be lost.
    pub fn claim(&self, force: bool, inputs: &[PathBuf]) -> Result<Vec<Claim>> {
        let is_ours = |json: Value| json["format"].is_u64() && json["slots"].is_array();
        let manifest = files::read(&self.folder.join(SOURCE_MANIFEST), 1 << 20, "a manifest");
        let is_ours = manifest.is_ok_and(|bytes| serde_json::from_slice(&bytes).is_ok_and(is_ours));
        let parts = SOURCE_PARTS.map(|part| self.folder.join(part));
        let holds_input = |part: &Path| {
            inputs
                .iter()
                .flat_map(fs::canonicalize)
                .any(|input| input.ancestors().any(|at| files::is_same(at, part)))
        };
        let is_in_way = |part: &&PathBuf| self.is_source && part.exists() && (!is_ours || holds_input(part));
        if let Some(part) = parts.iter().find(is_in_way) {
            let cause = "is in the way, and not even --force replaces it; choose another --out";
            return Err(Error::in_file(part, cause));
        }
        let programs = self.programs().into_iter().chain(self.archive()).filter(|_| !self.is_source);
        let claim = |name: String| Claim::file(&self.folder.join(name), Endings::ANY, force, inputs);
        programs.chain([self.manifest()]).map(claim).collect()
    }

    /// Builds and checks it, and only then writes it.
    pub fn ship(&self, workspace: &Workspace) -> Result<Manifest> {
        let mut sources = sources::of(self.contents, self.identity)?;
        let built;
        if self.is_source {
            sources::drop_workshop(&mut sources, self.identity)?;
            (sources, built) = workspace.vendor(&sources)?;
        } else {
            built = workspace.build(&sources, &self.platform)?;
        }
        let bytes = fs::read(&built).at(&built)?;
        let checked =
            check::all(&built, &bytes, &self.platform, self.contents, self.identity, &Stop::on_signals()?)?;

        let mut manifest = self.describe(&bytes, checked);
        // The manifest that is handed in names none of its author's folders.
        let mut public = manifest.clone();
        for file in public.slots.iter_mut().filter_map(|filled| filled.file.as_mut()) {
            *file = Path::new(file).file_name().unwrap_or_default().display().to_string();
        }
        let text = serde_json::to_string_pretty(&public).map_err(Error::failure)? + "\n";
        if self.is_source {
            // The manifest comes first, as it marks the rest as ours to replace.
            files::write(&self.folder.join(SOURCE_MANIFEST), text.as_bytes())?;
            let folders =
                SOURCE_PARTS.map(|part| self.folder.join(part)).into_iter().filter(|part| part.is_dir());
            folders.into_iter().try_for_each(|part| fs::remove_dir_all(&part).at(&part))?;
            sources
                .iter()
                .try_for_each(|(path, bytes)| build::write(&self.folder.join(path), bytes))
                .at(&self.folder)?;
        } else {
            self.write_programs(&built, &bytes, &text)?;
        }
        manifest.files.iter_mut().for_each(|name| *name = self.folder.join(&name).display().to_string());
        Ok(manifest)
    }

    fn write_programs(&self, built: &Path, bytes: &[u8], manifest: &str) -> Result<()> {
        let permissions = fs::metadata(built).at(built)?.permissions();
        for path in self.programs().map(|name| self.folder.join(name)) {
            files::write(&path, bytes)?;
            fs::set_permissions(&path, permissions.clone()).at(&path)?;
        }
        if let Some(name) = self.archive() {
            files::write(&self.folder.join(name), &self.zip(bytes).map_err(Error::failure)?)?;
        }
        files::write(&self.folder.join(self.manifest()), manifest.as_bytes())
    }

    /// The tournament takes a program with 64 in its name for a 64-bit one, and an ending such as `_renju` for its league.
    fn zip(&self, bytes: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
        let (name, mut zip) = (&self.identity.name, ZipWriter::new(Cursor::new(Vec::new())));
        let mark = if self.platform.is_64_bit() && !name.contains("64") { "64" } else { "" };
        let (stem, leagues) = name.split_at(name.find('_').unwrap_or(name.len()));
        zip.start_file(
            format!("pbrain-{stem}{mark}{leagues}.exe"),
            SimpleFileOptions::default()
                .compression_method(CompressionMethod::Deflated)
                .unix_permissions(0o755),
        )?;
        zip.write_all(bytes)?;
        Ok(zip.finish()?.into_inner())
    }

    fn describe(&self, bytes: &[u8], Checked { passed, not_run }: Checked) -> Manifest {
        let files =
            if self.is_source { SOURCE_PARTS.map(String::from).to_vec() } else { self.programs().to_vec() };
        let offline = self.is_source.then(|| "builds from these sources alone, with no network".into());
        let files = files.into_iter().chain(self.archive()).chain([self.manifest()]).collect();
        Manifest {
            checks: offline.into_iter().chain(passed).collect(),
            not_run,
            ..Manifest::new(self.identity, &self.platform, self.contents, files, bytes)
        }
    }

    /// The same bot twice: Gomocup's managers speak their protocol only to a `pbrain-`.
    fn programs(&self) -> [String; 2] {
        let name = &self.identity.name;
        [format!("{name}-bot"), format!("pbrain-{name}")].map(|stem| self.platform.program(&stem))
    }

    fn archive(&self) -> Option<String> {
        (self.platform.is_windows() && !self.is_source).then(|| format!("{}.zip", self.identity.name))
    }

    fn manifest(&self) -> String {
        if self.is_source { SOURCE_MANIFEST.into() } else { format!("{}.manifest.json", self.programs()[1]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_archive_holds_the_program_deflated() {
        let entry = Entry {
            contents: &Contents::default(),
            identity: &Identity { name: "Ann_renju".into(), author: None },
            platform: "x86_64-pc-windows-gnu".parse().unwrap(),
            folder: PathBuf::new(),
            is_source: false,
        };
        let (program, mut unpacked) = (b"five in a row".repeat(1000), Vec::new());
        let packed = entry.zip(&program).unwrap();
        let mut archive = zip::ZipArchive::new(Cursor::new(&packed)).unwrap();
        std::io::copy(&mut archive.by_name("pbrain-Ann64_renju.exe").unwrap(), &mut unpacked).unwrap();
        assert!(unpacked == program && packed.len() < program.len() / 10);
    }
}
