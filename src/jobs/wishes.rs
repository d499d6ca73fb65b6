//! From a config, what the user says beside it and what the folder has stored, to the request for a run.

use std::path::PathBuf;

use super::config::{ConfigFile, Override};
use super::run::request::{Request, Span};
use crate::arena::PlayerSpec;
use crate::error::{Error, Result};
use crate::learn::start;

/// The keys that name files of games.
const LISTS: [&str; 2] = ["selfplay.openings", "selfplay.study"];

/// What the user says of a run beside its config.
pub struct Wishes {
    /// Values in place of the config's.
    pub changes: Vec<Override>,
    /// Without stages, these limits replace both of the config's.
    pub span: Span,
    pub from: Option<PlayerSpec>,
    pub skip_bad: bool,
    pub threads: Option<usize>,
}

impl Wishes {
    /// The request for a job in `root`. The keys in `varied` will get their values later.
    ///
    /// `source` is the config that the user named, and `stored` that of the job in the folder, whose values stay
    /// those of the keys that the other leaves out.
    pub fn request(
        mut self,
        root: PathBuf,
        (source, stored): (Option<PathBuf>, Option<ConfigFile>),
        varied: &[&str],
    ) -> Result<Request> {
        let named = source.as_deref().map(ConfigFile::load).transpose()?;
        let mut config = named.or(stored.clone()).unwrap_or_default();
        if let Some(stored) = &stored {
            config.set_defaults(&stored.config(None).recipe());
        }
        if !config.has_stages() {
            self.replace_limits(&mut config)?;
        }
        let keys = self.keys(varied)?;
        if keys.contains(&"selfplay.openings") {
            ["selfplay.opening_stones", "selfplay.balance"].into_iter().for_each(|key| config.unset(key));
        }
        for change in &self.changes {
            config.set(change).map_err(|cause| Error::input(format!("--set {change}: {cause}")))?;
        }
        match (&stored, &self.from) {
            (Some(stored), _) => config.keep_limits(stored),
            (None, Some(from)) => suit(&mut config, from)?,
            (None, None) => {}
        }
        // A sweep checks each combination.
        if varied.is_empty() {
            config.check().map_err(|(_, bad)| Error::input(format!("with the options given, {bad}")))?;
        }
        let has_list =
            |stage: &ConfigFile| LISTS.iter().any(|&key| stage.config(None).keys().contains_key(key));
        if self.skip_bad
            && !config.stages().iter().any(has_list)
            && !LISTS.iter().any(|key| keys.contains(key))
        {
            return Err(Error::input("--skip-bad needs --openings or --study"));
        }
        let Wishes { span, from, skip_bad, threads, .. } = self;
        Ok(Request { root, config, source, from, skip_bad, threads, span })
    }

    /// Turns the span into changes of a config that has no stages.
    fn replace_limits(&mut self, config: &mut ConfigFile) -> Result<()> {
        let Span { first_stage, generations, minutes } = std::mem::take(&mut self.span);
        if first_stage.is_some() {
            return Err(Error::input("--stage needs a config with [[stage]] tables"));
        }
        if generations.is_some() || minutes.is_some() {
            ["generations", "minutes"].into_iter().for_each(|limit| config.unset(limit));
            self.changes.extend(generations.map(|limit| Override::new("generations", limit)));
            self.changes.extend(minutes.map(|limit| Override::new("minutes", limit)));
        }
        Ok(())
    }

    /// Every key that is given a value. None may be given two.
    fn keys<'a>(&'a self, varied: &[&'a str]) -> Result<Vec<&'a str>> {
        let mut keys: Vec<&str> = self.changes.iter().map(|change| change.key.as_str()).collect();
        keys.extend(varied.iter().copied().chain(self.threads.map(|_| "threads")));
        keys.sort_unstable();
        match keys.windows(2).find(|keys| keys[0] == keys[1]) {
            Some(twice) => Err(Error::input(format!("{} is given twice on the command line", twice[0]))),
            None => Ok(keys),
        }
    }
}

/// A run keeps the rules and the width of the weights that it starts `from`, unless it is given others.
fn suit(config: &mut ConfigFile, from: &PlayerSpec) -> Result<()> {
    config.set_defaults(&format!("rules = \"{}\"", PlayerSpec::default_rules([from])?));
    let start = start::weights(from, config.stages()[0].config(None).rules)?;
    if !start.is_zero() {
        config.set_defaults(&format!("tune.lanes = {}", start.channels()));
    }
    Ok(())
}
