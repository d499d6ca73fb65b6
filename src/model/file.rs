//! The weights file. Embedded bytes and files on disk go through the same checks.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::mesh::Mesh;
use super::policy::{CODE_TABLES, NEARNESS, POLICY_SLOTS};
use super::weights::{LANES, Lanes};
use super::{Context, HIDDEN, Head, Weights};
use crate::envelope::{self, Fault, Kind};
use crate::error::{Error, Result};
use crate::files;
use crate::game::Rules;
use crate::position::{Code, Patterns, Threats};

/// The version that adds a context. Weights with none are written as version 1, which every release reads.
const WITH_CONTEXT: u16 = 2;
const MAX_BYTES: usize = 8 << 20;

const WRONG_SIZES: &str = "its tables do not have the sizes that its header gives";
const BLANK_WEIGHS: &str = "a pattern with no stone has a weight";

/// Why some bytes are not usable weights.
#[derive(Debug, thiserror::Error)]
pub enum WeightsError {
    #[error(transparent)]
    Header(#[from] Fault),
    #[error("at byte {offset}: {fault}")]
    Body { offset: usize, fault: Fault },
    #[error("this rowsmith has no evaluation for {0}")]
    Layout(String),
    #[error("damaged: {0}")]
    Contents(&'static str),
}

#[derive(Serialize, Deserialize)]
struct Header {
    rules: Rules,
    layout: Layout,
}

/// The sizes that give the tables their meaning.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Layout {
    classes: u32,
    lanes: u32,
    hidden: u32,
}

impl Layout {
    fn of(weights: &Weights) -> Layout {
        let classes = Patterns::of(weights.rules().row()).class_count() as u32;
        Layout {
            classes,
            lanes: weights.lanes() as u32,
            hidden: weights.head.as_ref().map_or(0, |_| HIDDEN as u32),
        }
    }
}

/// Open-ended: a reader keeps names that it does not know.
#[derive(Serialize, Deserialize)]
struct Notes {
    origin: BTreeMap<String, String>,
    search: BTreeMap<String, i32>,
}

#[derive(Default, Serialize, Deserialize)]
struct Tables {
    /// By code, then mover and waiter, then lane.
    patterns: Vec<i16>,
    /// By threat state, then lane.
    states: Vec<i16>,
    head_input: Vec<i16>,
    head_bias: Vec<i32>,
    head_output: Vec<i16>,
    policy: Vec<i16>,
}

/// The slots of the policy table that some code or distance uses.
fn policy_slots(codes: usize) -> impl Iterator<Item = usize> {
    (0..CODE_TABLES)
        .flat_map(move |table| (0..codes).map(move |code| table * Code::SLOTS + code))
        .chain(NEARNESS..POLICY_SLOTS)
}

impl Tables {
    fn of(weights: &Weights) -> Tables {
        let (codes, lanes) = (Patterns::of(weights.rules().row()).code_count(), weights.lanes());
        let patterns = weights.patterns[..codes].iter().flat_map(|both| [&both.mover, &both.waiter]);
        let mut tables = Tables {
            patterns: patterns.flat_map(|weight| &weight[..lanes]).copied().collect(),
            states: weights.states.iter().flat_map(|weight| &weight[..lanes]).copied().collect(),
            policy: policy_slots(codes).map(|slot| weights.policy.table[slot]).collect(),
            ..Tables::default()
        };
        if let Some(head) = &weights.head {
            tables.head_input = head.input.as_flattened().as_flattened().to_vec();
            (tables.head_bias, tables.head_output) = (head.bias.to_vec(), head.output.to_vec());
        }
        tables
    }

    /// Fills `weights`, whose rules and lanes are set already.
    fn store(self, weights: &mut Weights) -> Result<(), WeightsError> {
        let (patterns, lanes) = (Patterns::of(weights.rules().row()), weights.lanes());
        let (codes, hidden) = (patterns.code_count(), Layout::of(weights).hidden as usize);
        let found =
            [&self.patterns, &self.states, &self.head_input, &self.head_output, &self.policy].map(Vec::len);
        let wanted =
            [codes * 2 * lanes, Threats::STATES * lanes, hidden * LANES, hidden, policy_slots(codes).count()];
        if found != wanted || self.head_bias.len() != hidden {
            return Err(WeightsError::Contents(WRONG_SIZES));
        }
        for (code, both) in self.patterns.chunks(2 * lanes).enumerate() {
            if patterns.is_blank(Code::from_index(code)) && both.iter().any(|&lane| lane != 0) {
                return Err(WeightsError::Contents(BLANK_WEIGHS));
            }
            weights.patterns[code].mover[..lanes].copy_from_slice(&both[..lanes]);
            weights.patterns[code].waiter[..lanes].copy_from_slice(&both[lanes..]);
        }
        weights
            .states
            .iter_mut()
            .zip(self.states.chunks(lanes))
            .for_each(|(to, from)| to[..lanes].copy_from_slice(from));
        policy_slots(codes).zip(self.policy).for_each(|(slot, value)| weights.policy.table[slot] = value);
        if let Some(head) = &mut weights.head {
            head.input.as_flattened_mut().as_flattened_mut().copy_from_slice(&self.head_input);
            head.bias.copy_from_slice(&self.head_bias);
            head.output.copy_from_slice(&self.head_output);
        }
        Ok(())
    }
}

/// Every vector of a context that some code uses, in the order of the file.
fn context_vectors(context: &mut Context, codes: usize) -> impl Iterator<Item = &mut Lanes> {
    let Context { value, inputs, policy, distances, states } = context;
    let meshes =
        [value, policy].into_iter().flat_map(move |Mesh { bias, crossings, codes: by_code, gates }| {
            let by_role = crossings.iter_mut().chain(&mut by_code[..codes]);
            [bias]
                .into_iter()
                .chain(by_role.flat_map(|both| [&mut both.mover, &mut both.waiter]))
                .chain(&mut **gates)
        });
    let inputs = bytemuck::cast_slice_mut::<_, Lanes>(inputs);
    meshes.chain(inputs).chain(&mut **distances).chain(&mut **states)
}

fn context_values(weights: &Weights) -> Option<Vec<i16>> {
    let codes = Patterns::of(weights.rules().row()).code_count();
    Some(context_vectors(&mut weights.context.clone()?, codes).flat_map(|lanes| *lanes).collect())
}

fn context_from(values: &[i16], weights: &Weights) -> Result<Context, WeightsError> {
    let (mut context, codes) = (Context::zero(), Patterns::of(weights.rules().row()).code_count());
    if weights.head.is_none() || values.len() != LANES * context_vectors(&mut context, codes).count() {
        return Err(WeightsError::Contents(WRONG_SIZES));
    }
    context_vectors(&mut context, codes).zip(values.as_chunks().0).for_each(|(to, from)| *to = *from);
    if [&context.value, &context.policy].iter().any(|mesh| mesh.crossings[0] != Default::default()) {
        return Err(WeightsError::Contents(BLANK_WEIGHS));
    }
    Ok(context)
}

/// Takes a record from `rest`, which is the end of `bytes`.
fn next_record<T: DeserializeOwned>(bytes: &[u8], rest: &mut &[u8]) -> Result<T, WeightsError> {
    let offset = bytes.len() - rest.len();
    Ok(envelope::read_record(rest).map_err(|fault| WeightsError::Body { offset, fault })?.0)
}

impl Weights {
    /// Reads a weights file.
    pub fn load(path: &Path) -> Result<Weights> {
        Weights::from_bytes(&files::read(path, MAX_BYTES, "a weights file")?)
            .map_err(|cause| Error::in_file(path, cause))
    }

    /// Reads the bytes of a weights file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, WeightsError> {
        let mut rest = bytes;
        let (version, header, _): (_, Header, _) =
            envelope::read_header(&mut rest, Kind::Weights, WITH_CONTEXT)?;
        let mut weights = Weights::zero(header.rules);
        weights.head = (header.layout.lanes > 1).then(Head::default);
        if header.layout != Layout::of(&weights) {
            return Err(WeightsError::Layout(format!("{} with {:?}", header.rules, header.layout)));
        }
        let (notes, tables): (Notes, Tables) = next_record(bytes, &mut rest)?;
        if version == WITH_CONTEXT {
            weights.context = Some(context_from(&next_record::<Vec<i16>>(bytes, &mut rest)?, &weights)?);
        }
        if !rest.is_empty() {
            return Err(WeightsError::Contents("there are bytes after its end"));
        }
        tables.store(&mut weights)?;
        (weights.origin, weights.search) = (notes.origin, notes.search);
        Ok(weights)
    }

    /// The bytes of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = envelope::write_header(
            Kind::Weights,
            if self.context.is_some() { WITH_CONTEXT } else { 1 },
            &Header { rules: self.rules(), layout: Layout::of(self) },
        );
        let notes = Notes { origin: self.origin.clone(), search: self.search.clone() };
        envelope::write_record(&mut bytes, &(notes, Tables::of(self)));
        if let Some(values) = context_values(self) {
            envelope::write_record(&mut bytes, &values);
        }
        bytes
    }

    /// Eight hex digits that name how these weights play. Their origin has no part in it.
    pub fn id(&self) -> String {
        let plain = (&self.search, Tables::of(self));
        let checksum = match context_values(self) {
            Some(values) => envelope::checksum(&(plain, values)),
            None => envelope::checksum(&plain),
        };
        format!("{checksum:08x}")
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::{all_rules, random_weights, rng};

    #[test]
    fn weights_survive_their_file() {
        let mut rng = rng(6);
        for (rules, lanes) in all_rules().into_iter().zip([1, 16].into_iter().cycle()) {
            let mut weights = random_weights(rules, lanes, &mut rng);
            let id = weights.id();
            weights.origin.insert("from the future".into(), "kept".into());
            assert_eq!(weights.id(), id);
            weights.search.insert("margin".into(), -7);
            assert_ne!(weights.id(), id);
            assert!(Weights::from_bytes(&weights.to_bytes()).unwrap() == weights, "{rules}");
        }
    }

    #[test]
    fn weights_that_fill_their_records_still_have_an_id() {
        let mut weights = random_weights(Rules::CONNECT5, 16, &mut rng(8));
        weights.search.insert("x".repeat(1_900_000), 1);
        assert_eq!(Weights::from_bytes(&weights.to_bytes()).unwrap().id(), weights.id());
    }

    #[test]
    fn no_cut_changed_or_extended_file_is_accepted() {
        let mut rng = rng(7);
        let bytes = random_weights(Rules::toto(4, 3).unwrap(), 1, &mut rng).to_bytes();
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= rng.random_range(1..=255);
            assert!(Weights::from_bytes(&changed).is_err(), "changed at {at}");
            assert!(Weights::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
        }
        assert!(Weights::from_bytes(&[&bytes[..], b"\n"].concat()).is_err());
    }

    #[test]
    fn foreign_and_newer_files_are_named() {
        let cause = |bytes: &[u8]| Weights::from_bytes(bytes).unwrap_err().to_string();
        assert_eq!(cause(b""), "not a rowsmith weights file");
        assert_eq!(
            cause(&envelope::write_header(Kind::Games, 1, &())),
            "a rowsmith game file, not a weights file"
        );
        assert_eq!(
            cause(&envelope::write_header(Kind::Weights, 3, &())),
            "format version 3 is newer than this rowsmith reads"
        );
    }
}
