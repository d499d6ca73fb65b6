//! A setting that changes with the work done so far.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Value;

/// The work, in nodes of self-play, at which a curve has its first value.
const FIRST_WORK: f64 = 1e6;
/// A curve has at most so many values, which reach past any run's work.
const MOST_VALUES: usize = 10;

/// One value for a million nodes of work, and one for each ten times as many. With only one it is *pinned*.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<T>(Vec<T>);

impl<T: Copy> Curve<T> {
    pub fn through<const N: usize>(values: [T; N]) -> Curve<T> {
        Curve(values.into())
    }

    /// Pinned to `value`, if there is one.
    pub fn unless(self, value: Option<T>) -> Curve<T> {
        value.map_or(self, |value| Curve::through([value]))
    }

    pub fn is_pinned(&self) -> bool {
        self.0.len() == 1
    }

    pub fn values(&self) -> &[T] {
        &self.0
    }

    /// The values on either side of `work`, and how far it is from the first to the second.
    fn around(&self, work: u64) -> ([T; 2], f64) {
        let place = libm::log10(work as f64 / FIRST_WORK).max(0.0);
        let value = |index: usize| self.0[index.min(self.0.len() - 1)];
        ([value(place as usize), value(place as usize + 1)], place.fract())
    }
}

impl Curve<f64> {
    pub fn at(&self, work: u64) -> f64 {
        let (ends, share) = self.around(work);
        between(ends, share)
    }
}

impl Curve<u64> {
    pub fn at(&self, work: u64) -> u64 {
        let (ends, share) = self.around(work);
        between(ends.map(|end| end as f64), share).round() as u64
    }
}

/// By equal factors, as the work grows. From or to zero it goes by equal steps.
fn between([from, to]: [f64; 2], share: f64) -> f64 {
    if from > 0.0 && to > 0.0 { from * libm::pow(to / from, share) } else { from + share * (to - from) }
}

impl<T: Serialize> Serialize for Curve<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [pinned] => pinned.serialize(serializer),
            values => values.serialize(serializer),
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Curve<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Curve<T>, D::Error> {
        let values = match Value::deserialize(deserializer)? {
            Value::Array(values) => values,
            pinned => vec![pinned],
        };
        if !(1..=MOST_VALUES).contains(&values.len()) {
            let count = values.len();
            return Err(D::Error::custom(format!("must have 1 to {MOST_VALUES} entries, not {count}")));
        }
        let typed = |value: Value| value.try_into().map_err(|cause| D::Error::custom(cause.message()));
        values.into_iter().map(typed).collect::<Result<_, _>>().map(Curve)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_curve_meets_its_values_at_powers_of_ten_and_is_level_beyond() {
        let curve = Curve::<u64>::through([0, 100, 400]);
        let works = [0, 1_000_000, 3_162_278, 10_000_000, 31_622_777, 100_000_000, u64::MAX];
        assert_eq!(works.map(|work| curve.at(work)), [0, 0, 50, 100, 200, 400, 400]);
    }

    #[test]
    fn a_pinned_value_is_exact_and_a_curve_stays_within_its_values() {
        let mut rng = crate::testing::rng(24);
        for _ in 0..1000 {
            let (work, rate) = (rng.random::<u64>() >> rng.random_range(0..64), rng.random::<f64>());
            let counts = [1_000_000_000_u64, 3, 1000].map(|most| rng.random_range(0..=most));
            assert_eq!(Curve::through([rate]).at(work), rate);
            assert_eq!(Curve::through([counts[0]]).at(work), counts[0]);
            let found = Curve::through(counts).at(work);
            assert!(counts.iter().any(|&end| end <= found) && counts.iter().any(|&end| end >= found));
        }
    }
}
