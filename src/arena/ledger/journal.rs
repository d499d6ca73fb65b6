//! A file of JSON lines that only grows. Each line starts with a checksum of its rest.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::entry::Entry;
use crate::error::{AtPath, Error, Result, warn};
use crate::files;

pub const VERSION: u64 = 2;
/// What a line starts with, before its eight hex digits.
const LEAD: &str = "{\"crc\":\"";
/// Where the checked part of a line starts.
const BODY: usize = LEAD.len() + "12345678\",".len();
/// What that part starts with in the first line, before the version.
const MAGIC: &str = "\"rowsmith_results\":{\"version\":";
const MAX_LINE: u64 = 1 << 20;
/// A kill loses nothing that was written. A power cut loses at most this much.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

pub struct Journal {
    pub path: PathBuf,
    /// Absent until a new file gets its first line.
    file: Option<File>,
    /// Where the last whole line ends.
    end: u64,
    /// Whether that line lacks its line break.
    is_open_ended: bool,
    synced: Instant,
}

/// Whether the file at `path` starts as a journal does.
pub fn is_one(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = || File::open(path)?.take(100).read_to_end(&mut start);
    path.is_file() && { read }().is_ok() && String::from_utf8_lossy(&start).contains(MAGIC)
}

impl Journal {
    /// One that takes the place of whatever is at `path` with its first [`Journal::append`].
    pub fn new(path: &Path) -> Journal {
        Journal { path: path.into(), file: None, end: 0, is_open_ended: false, synced: Instant::now() }
    }

    /// Opens `path` and gives `take` each entry, with its place. One that `writes` must be claimed.
    /// Nothing changes before [`Journal::append`].
    pub fn open(
        path: &Path,
        writes: bool,
        take: impl FnMut(Entry, u64) -> Result<(), String>,
    ) -> Result<Journal> {
        path.metadata().at(path)?;
        if !is_one(path) {
            let cause = "not a file of results from match or tournament, or its first line is damaged";
            let remedy = "name another file. One from --knockout only resumes that, and has no report";
            return Err(Error::in_file(path, format!("{cause}; {remedy}")));
        }
        let mut journal = Journal::new(path);
        let file = File::options().read(true).write(writes).open(path).at(path)?;
        journal.read(&file, take)?;
        journal.file = Some(file);
        Ok(journal)
    }

    fn read(&mut self, file: &File, mut take: impl FnMut(Entry, u64) -> Result<(), String>) -> Result<()> {
        let (mut input, mut line) = (BufReader::with_capacity(1 << 18, file), Vec::new());
        for number in 1.. {
            if next_line(&mut input, &mut line).at(&self.path)? == 0 {
                break;
            }
            let is_last = !line.ends_with(b"\n") && line.len() < MAX_LINE as usize;
            let is_cut = number > 1 && is_last && line.iter().zip(LEAD.bytes()).all(|(&a, b)| a == b);
            let taken = match checked(&mut line) {
                Some([]) => Ok(()),
                Some(body) if number == 1 && !has_known_version(body) => {
                    return Err(Error::in_file(
                        &self.path,
                        "its format version is newer than this rowsmith reads",
                    ));
                }
                Some(body) => parse(body).and_then(|entry| take(entry, self.end)),
                None if is_cut => {
                    warn(&self.path, format!("line {number} is cut short, and is left out"));
                    break;
                }
                None => Err("its checksum is wrong".into()),
            };
            let remedy = match number {
                1 => "name another file to start again",
                _ => "if it holds a pair or a duel, delete it to play that again, or else name another file",
            };
            taken.map_err(|cause| {
                Error::in_file(&self.path, format!("line {number} is damaged: {cause}; {remedy}"))
            })?;
            (self.end, self.is_open_ended) = (self.end + line.len() as u64, is_last);
        }
        Ok(())
    }

    /// The entry that [`Journal::open`] gave with this place.
    pub fn entry_at(&mut self, place: u64) -> Result<Entry> {
        let (mut file, mut line) = (self.file.as_ref().expect("entries come from a file"), Vec::new());
        file.seek(SeekFrom::Start(place))
            .and_then(|_| next_line(&mut BufReader::new(file), &mut line))
            .at(&self.path)?;
        let entry = checked(&mut line).and_then(|body| parse(body).ok());
        entry.ok_or_else(|| Error::in_file(&self.path, "was changed while in use"))
    }

    /// Adds whole lines, in place of one that was cut short.
    pub fn append(&mut self, entries: &[Entry]) -> Result<()> {
        let mut text = String::from(if self.is_open_ended { "\n" } else { "" });
        for entry in entries {
            let object = serde_json::to_string(entry).map_err(Error::failure)?;
            text += &format!("{LEAD}{:08x}\",{}\n", crc32fast::hash(&object.as_bytes()[1..]), &object[1..]);
        }
        let Some(mut file) = self.file.as_ref() else {
            files::write(&self.path, text.as_bytes())?;
            let file = File::options().read(true).write(true).open(&self.path).at(&self.path)?;
            (self.file, self.end) = (Some(file), text.len() as u64);
            return Ok(());
        };
        let is_due = self.synced.elapsed() >= SYNC_INTERVAL;
        (file.set_len(self.end).and_then(|()| file.seek(SeekFrom::Start(self.end))))
            .and_then(|_| file.write_all(text.as_bytes()))
            .and_then(|()| if is_due { file.sync_data() } else { Ok(()) })
            .at(&self.path)?;
        (self.end, self.is_open_ended) = (self.end + text.len() as u64, false);
        if is_due {
            self.synced = Instant::now();
        }
        Ok(())
    }
}

fn has_known_version(object: &[u8]) -> bool {
    (1..=VERSION).any(|version| object.starts_with(format!("{{{MAGIC}{version},").as_bytes()))
}

fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    input.take(MAX_LINE).read_until(b'\n', line)
}

/// A line as an object without its checksum, if that is right. A blank line stays blank.
fn checked(line: &mut [u8]) -> Option<&[u8]> {
    let start = if line.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let end = start + line[start..].trim_ascii_end().len();
    let line = &mut line[start..end];
    if !line.is_empty() {
        let (lead, body) = line.split_at_checked(BODY)?;
        (lead == format!("{LEAD}{:08x}\",", crc32fast::hash(body)).as_bytes()).then_some(())?;
        line[BODY - 1] = b'{';
    }
    Some(line.get(BODY - 1..).unwrap_or_default())
}

fn parse(object: &[u8]) -> Result<Entry, String> {
    serde_json::from_slice(object).map_err(|cause| cause.to_string())
}
