//! Lists the bot's sources for the workshop to carry, so that `ship` needs no checkout.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// What a build of the bot reads.
const CARRIED: [&str; 6] = ["Cargo.toml", "Cargo.lock", "README.md", "LICENSE", "src", "weights"];

fn main() -> io::Result<()> {
    let variable = |name| env::var(name).map_err(io::Error::other);
    let mut files = Vec::new();
    for path in CARRIED {
        println!("cargo::rerun-if-changed={path}");
        collect(Path::new(path), &mut files)?;
    }
    files.sort();
    let entry = |file: &PathBuf| {
        format!("({file:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {file:?}))),\n")
    };
    let list = format!("&[\n{}]", files.iter().map(entry).collect::<String>());
    println!("cargo::rustc-env=ROWSMITH_TARGET={}", variable("TARGET")?);
    fs::write(Path::new(&variable("OUT_DIR")?).join("sources.rs"), list)
}

/// Adds the files at or under `path`, less the hidden ones that editors leave.
fn collect(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_file() {
        files.push(path.to_owned());
    } else if path.is_dir() {
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                collect(&entry.path(), files)?;
            }
        }
    }
    Ok(())
}
