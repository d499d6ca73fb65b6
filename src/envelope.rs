//! What weights files, game files and proofs share: a magic, a version, and checksummed bincode records.
//!
//! `docs/formats.md` gives the bytes.

use std::io::{self, Read};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// No record is longer, so a damaged length cannot ask for more memory than this.
const MAX_RECORD: usize = 1 << 22;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A set of weights.
    Weights,
    /// Self-play games.
    Games,
    /// A proof of a win.
    Proof,
}

impl Kind {
    /// The kind of a file that starts with these bytes.
    pub fn of(start: &[u8]) -> Option<Kind> {
        [Kind::Weights, Kind::Games, Kind::Proof].into_iter().find(|kind| start.starts_with(&kind.magic()))
    }

    fn magic(self) -> [u8; 8] {
        match self {
            Kind::Weights => *b"ROWSMWTS",
            Kind::Games => *b"ROWSMGMS",
            Kind::Proof => *b"ROWSMPRF",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Kind::Weights => "weights file",
            Kind::Games => "game file",
            Kind::Proof => "proof",
        }
    }
}

/// Why a header or a record cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("not a rowsmith {}", .0.name())]
    Foreign(Kind),
    #[error("a rowsmith {}, not a {}", .found.name(), .wanted.name())]
    OtherKind { found: Kind, wanted: Kind },
    #[error("format version {0} is newer than this rowsmith reads")]
    Version(u16),
    #[error("cut short")]
    Cut,
    #[error("damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    Io(io::Error),
}

fn config() -> impl bincode::config::Config {
    // Decoding counts a value's size in memory against the limit, which may be more than its bytes.
    bincode::config::standard().with_limit::<{ 4 * MAX_RECORD }>()
}

/// The body that a record of `value` would have, however long.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, config()).expect("plain data always encodes")
}

/// Appends a record: its length, a check on the length, `value`, and a checksum of `value`.
pub fn write_record(bytes: &mut Vec<u8>, value: &impl Serialize) {
    let body = encode(value);
    assert!(body.len() <= MAX_RECORD, "a record of {} bytes could not be read back", body.len());
    let [a, b, c, _] = (body.len() as u32).to_le_bytes();
    bytes.extend([a, b, c, length_check([a, b, c])]);
    bytes.extend(&body);
    bytes.extend(crc32fast::hash(&body).to_le_bytes());
}

/// Tells a damaged length from a file that was cut. Any change to one byte changes it.
fn length_check([a, b, c]: [u8; 3]) -> u8 {
    !(a ^ b.rotate_left(3) ^ c.rotate_left(6))
}

/// Reads a record, and gives its value and its size in the file.
pub fn read_record<T: DeserializeOwned>(input: &mut impl Read) -> Result<(T, u64), Fault> {
    let damaged = |cause: &str| Fault::Damaged(cause.into());
    let mut start = [0; 4];
    fill(input, &mut start)?;
    let [a, b, c, check] = start;
    let length = u32::from_le_bytes([a, b, c, 0]) as usize;
    if check != length_check([a, b, c]) || length > MAX_RECORD {
        return Err(damaged("a record's length is wrong"));
    }
    let mut record = vec![0; length + 4];
    fill(input, &mut record)?;
    let (body, checksum) = record.split_at(length);
    if checksum != crc32fast::hash(body).to_le_bytes() {
        return Err(damaged("a record's checksum is wrong"));
    }
    match bincode::serde::decode_from_slice(body, config()) {
        Ok((value, used)) if used == length => Ok((value, length as u64 + 8)),
        Ok(_) => Err(damaged("a record is longer than its contents")),
        Err(cause) => Err(damaged(&cause.to_string())),
    }
}

/// The start of a file: the magic, a record with the version, and one with `header`.
pub fn write_header(kind: Kind, version: u16, header: &impl Serialize) -> Vec<u8> {
    let mut bytes = kind.magic().to_vec();
    write_record(&mut bytes, &version);
    write_record(&mut bytes, header);
    bytes
}

/// Reads what [`write_header`] wrote for any version up to `latest`, and gives the version, the
/// header and the bytes read.
pub fn read_header<T: DeserializeOwned>(
    input: &mut impl Read,
    wanted: Kind,
    latest: u16,
) -> Result<(u16, T, u64), Fault> {
    let mut magic = [0; 8];
    match fill(input, &mut magic).map(|()| Kind::of(&magic)) {
        Ok(Some(found)) if found == wanted => {}
        Ok(Some(found)) => return Err(Fault::OtherKind { found, wanted }),
        Ok(None) | Err(Fault::Cut) => return Err(Fault::Foreign(wanted)),
        Err(fault) => return Err(fault),
    }
    let (found, first) = read_record(input)?;
    if !(1..=latest).contains(&found) {
        return Err(Fault::Version(found));
    }
    let (header, second) = read_record(input)?;
    Ok((found, header, magic.len() as u64 + first + second))
}

fn fill(input: &mut impl Read, bytes: &mut [u8]) -> Result<(), Fault> {
    input.read_exact(bytes).map_err(|cause| {
        if cause.kind() == io::ErrorKind::UnexpectedEof { Fault::Cut } else { Fault::Io(cause) }
    })
}
