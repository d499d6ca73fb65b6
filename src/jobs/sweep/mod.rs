//! Trains every combination of some keys' values with several seeds, and plays the runs against each other.

mod conclusion;
mod record;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Instant;

use super::config::{Config, ConfigFile, Override};
use super::kind::JobKind;
use super::run::Observer;
use super::stages;
use crate::arena::openings::Generator;
use crate::arena::stats::PairCounts;
use crate::arena::{Openings, WeightsMatch};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::jobs::run::request::Request;
use crate::jobs::run::state::RunState;
use crate::learn::start;
use crate::model::Weights;
use crate::stop::Stop;
pub use conclusion::Conclusion;
pub use record::SweepRecord;
use record::{MAX_RUNS, VERSION, Variant};

/// The values of one key, as `tune.epochs=1,2` gives them. A comma inside brackets or quotes parts nothing.
#[derive(Clone, Debug)]
pub struct Vary(pub Vec<Override>);

impl FromStr for Vary {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Vary, &'static str> {
        let (key, values) = text.split_once('=').ok_or("expected KEY=A,B, such as tune.epochs=1,2")?;
        let (mut depth, mut quoted) = (0, false);
        let parts = values.split(|c| {
            quoted ^= c == '"';
            depth += i32::from(!quoted) * (i32::from("[{".contains(c)) - i32::from("]}".contains(c)));
            c == ',' && depth == 0 && !quoted
        });
        match key.trim() {
            "seed" => Err("every setting is trained with several seeds; say how many with --seeds"),
            "rules" => Err("runs under different rules cannot play each other"),
            _ => parts.map(|value| format!("{key}={value}").parse()).collect::<Result<_, _>>().map(Vary),
        }
    }
}

/// The config that the sweep in `root` started from, with every default as it was then.
pub fn own_config(root: &Path) -> Option<ConfigFile> {
    let record = SweepRecord::load(root).ok()?;
    let runs = record
        .settings
        .iter()
        .flat_map(|setting| record.seeds.iter().map(|&seed| setting.run_path(root, seed)));
    // Only a run records its limits and its stages.
    let mut stored = runs.into_iter().find_map(|run| stages::stored_config(&run).ok()?);
    if let Some(config) = &mut stored {
        record.settings[0].set.keys().for_each(|key| config.unset(key));
        config.set(&Override::new("seed", record.seeds[0] as i64)).ok()?;
    }
    let [recipe] = &record.recipes[..] else { return stored };
    let mut recipe = ConfigFile::parse_stored(recipe).ok()?;
    recipe.unset("generations");
    Some(stored.unwrap_or_default().overlaid(&recipe))
}

/// A sweep, as the user asks for it.
pub struct Sweep {
    /// What all runs share. Its root is the sweep's folder.
    pub base: Request,
    pub vary: Vec<Vary>,
    pub seeds: u64,
    /// The pairs that each run plays, over all its matches.
    pub pairs: u64,
    pub nodes: Option<u64>,
    /// In place of the nodes.
    pub move_ms: Option<u64>,
}

impl Sweep {
    /// Trains and plays what the folder lacks.
    pub fn run(&self, observer: &dyn Observer, stop: &Stop) -> Result<SweepRecord> {
        let (root, stages) = (&self.base.root, self.base.config.stages());
        let configs: Vec<Config> = stages.iter().map(|stage| stage.config(None)).collect();
        let (last, (settings, files)) =
            (&configs[configs.len() - 1], self.settings()?.into_iter().unzip::<_, _, Vec<_>, Vec<_>>());
        let mut record = SweepRecord {
            version: VERSION,
            recipes: configs.iter().map(Config::recipe).collect(),
            from: self
                .base
                .from
                .as_ref()
                .map(|from| start::weights(from, last.rules))
                .transpose()?
                .map(|start| start.id()),
            pairs: self.pairs.div_ceil(settings.len() as u64 * self.seeds - 1),
            settings,
            seeds: (0..self.seeds).map(|nth| (configs[0].seed + nth) & i64::MAX as u64).collect(),
            nodes: self.nodes.unwrap_or(last.measure_nodes()),
            move_ms: self.move_ms,
            weights: Vec::new(),
            matches: BTreeMap::new(),
        };
        // Seed by seed, so that a sweep that is stopped early can be finished with fewer.
        let mut runs = Vec::new();
        for (nth, &seed) in record.seeds.iter().enumerate() {
            for (index, (setting, file)) in record.settings.iter().zip(&files).enumerate() {
                let mut request =
                    Request { root: setting.run_path(root, seed), config: file.clone(), ..self.base.clone() };
                request.config.set(&Override::new("seed", seed as i64)).map_err(Error::input)?;
                runs.push((index, nth, request));
            }
        }
        let (_lock, earlier) = JobKind::Sweep.lock(root, || {
            let earlier = SweepRecord::load(root);
            match &earlier {
                Ok(earlier) => self.check_same(earlier, &record, &configs)?,
                Err(Error::Input(_)) => {}
                Err(cause) => return Err(cause.clone()),
            }
            runs.iter().try_for_each(|(.., request)| check_run(request)).map(|()| earlier)
        })?;
        match earlier {
            Ok(earlier) => record.take_over(earlier),
            Err(cause) if runs[0].2.root.exists() => {
                observer.warn(&format!("{cause}; playing the matches again"))
            }
            Err(_) => {}
        }
        record.save(root)?;
        let channels: HashSet<_> =
            files.iter().filter_map(|file| Some(file.stages().pop()?.config(None).tune.channels)).collect();
        if channels.len() > 1 && self.move_ms.is_none() {
            observer.warn("the settings differ in tune.lanes, and equal nodes favour the wider and slower; --move-ms judges them at equal time");
        }

        let (mut best, mut seconds) = (BTreeMap::new(), vec![0.0; files.len()]);
        for &(index, nth, ref request) in &runs {
            let (name, seed) = (&record.settings[index].name, record.seeds[nth]);
            observer.note(&format!("run {} of {}: {name}, seed {seed}", best.len() + 1, runs.len()));
            let stages = stages::train(request, observer, stop)?;
            let last = &stages[stages.len() - 1];
            seconds[index] += stages.iter().map(RunState::seconds).sum::<f64>();
            // Runs that are all still their start would tell nothing of their settings.
            let rated = if last.best() == 0 { last.promoted() } else { last.best() };
            best.insert((index, nth), last.weights(rated)?);
        }
        let [least, most] =
            [f64::min, f64::max].map(|pick| seconds.iter().copied().reduce(pick).unwrap_or(0.0));
        if most > 1.5 * least + 1.0 {
            observer.warn(&format!(
                "one setting took {:.1} times as long as another; --minutes gives all the same time",
                most / least
            ));
        }

        let best: Vec<Arc<Weights>> = best.into_values().collect();
        record.weights = best.iter().map(|weights| weights.id()).collect();
        let outcome = self.play(&mut record, &best, last.rules, observer, stop);
        record.save(root).and(outcome).map(|()| record)
    }

    /// Every combination, with its config.
    fn settings(&self) -> Result<Vec<(Variant, ConfigFile)>> {
        let runs = self.vary.iter().fold(self.seeds, |runs, vary| runs.saturating_mul(vary.0.len() as u64));
        if !(2..=MAX_RUNS as u64).contains(&runs) {
            return Err(Error::input(format!(
                "--vary and --seeds must make from 2 to {MAX_RUNS} runs, not {runs}"
            )));
        }
        let combinations = self.vary.iter().fold(vec![Vec::new()], |so_far: Vec<Vec<&Override>>, vary| {
            so_far
                .iter()
                .flat_map(|start| vary.0.iter().map(move |value| [start, &[value][..]].concat()))
                .collect()
        });
        let mut folders = HashSet::new();
        let variant = |values: Vec<&Override>| {
            let texts: Vec<String> = values.iter().map(ToString::to_string).collect();
            let name = if texts.is_empty() { "base".into() } else { texts.join(" ") };
            let (mut file, refuse) =
                (self.base.config.clone(), |cause| Error::input(format!("--vary {name}: {cause}")));
            values.iter().try_for_each(|value| file.set(value)).map_err(refuse)?;
            file.check().map_err(|(_, bad)| refuse(bad.to_string()))?;
            let plain = |c: char| if c.is_ascii_alphanumeric() || ".=-".contains(c) { c } else { '_' };
            let mut folder: String = name.chars().map(plain).take(120).collect();
            while !folders.insert(folder.to_ascii_lowercase()) {
                folder.push('+');
            }
            let set = values.iter().map(|value| (value.key.clone(), value.value.clone())).collect();
            Ok((Variant { set, name, folder }, file))
        };
        combinations.into_iter().map(variant).collect()
    }

    /// A sweep may gain values, seeds, pairs and time. Anything else would make it another.
    fn check_same(&self, earlier: &SweepRecord, now: &SweepRecord, configs: &[Config]) -> Result<()> {
        let differs = |(recipe, config): (&String, &Config)| {
            let mut stored = ConfigFile::parse_stored(recipe).ok()?;
            // No run has the base's value of a key that is varied.
            for (key, value) in
                config.keys().into_iter().filter(|(key, _)| now.settings[0].set.contains_key(key))
            {
                stored.set(&Override { key, value }).ok()?;
            }
            stored.config(None).difference(config)
        };
        let facts = |record: &SweepRecord| {
            let keys: Vec<&String> = record.settings[0].set.keys().collect();
            let from = record.from.as_deref().unwrap_or("none");
            [
                ("--from", from.into()),
                ("--vary", format!("{keys:?}")),
                ("the number of stages", record.recipes.len().to_string()),
            ]
        };
        let changed = facts(earlier).into_iter().zip(facts(now)).find(|(was, now)| was != now);
        let changed = changed.map(|((what, was), (_, now))| format!("{what} was {was} and is now {now}"));
        match changed.or_else(|| earlier.recipes.iter().zip(configs).find_map(differs)) {
            Some(cause) => Err(Error::in_file(
                &self.base.root,
                format!("holds a different sweep: {cause}; undo that, or choose another --out"),
            )),
            None => Ok(()),
        }
    }

    /// A round robin of all runs. Each match has openings of its own, so that their luck is independent.
    fn play(
        &self,
        record: &mut SweepRecord,
        best: &[Arc<Weights>],
        rules: Rules,
        observer: &dyn Observer,
        stop: &Stop,
    ) -> Result<()> {
        let bar = observer.begin("round robin", record.schedule().count() as u64, "matches");
        let mut saved = Instant::now();
        for (runs, done) in record.schedule().zip(1..) {
            let name = record.match_name(runs);
            if record.weights[runs[0]] == record.weights[runs[1]] {
                record.matches.insert(name, PairCounts([0, 0, record.pairs, 0, 0]));
            } else if !record.matches.contains_key(&name) {
                let (players, control, pairs) = (runs.map(|run| &*best[run]), record.control(), record.pairs);
                let (seed, nodes) = (crc32fast::hash(name.as_bytes()), Generator::nodes_for(rules, control));
                let openings = Openings::Generated(Generator::level(
                    rules,
                    seed.into(),
                    Arc::clone(&best[runs[0]]),
                    nodes,
                ));
                let games = WeightsMatch { rules, players, control, pairs, openings, sprt: None };
                record.matches.insert(name, games.play(stop, |_| ())?.pairs);
            }
            if saved.elapsed().as_secs() > 0 {
                record.save(&self.base.root)?;
                saved = Instant::now();
            }
            bar(done);
        }
        Ok(())
    }
}

/// Refuses what `train` would, and limits that the run is past: it would be rated against runs that had less.
fn check_run(request: &Request) -> Result<()> {
    stages::check(request)?;
    stages::excess(request).map_or(Ok(()), |had| {
        let cause = format!("has had {had}, more than the limits now allow, and a sweep needs equal budgets");
        Err(Error::in_file(&request.root, format!("{cause}; raise them, or choose another --out")))
    })
}
