//! The shards of one generation: the script that plays them, their files, and their merge.

use std::fs;
use std::path::{Path, PathBuf};

use crate::data::games::{GameReader, GameWriter};
use crate::error::{Error, Result};
use crate::files;
use crate::jobs::config::SlurmConfig;
use crate::jobs::run::folder::RunFolder;
use crate::learn::selfplay::SelfPlay;
use crate::learn::settings::SelfPlayConfig;
use crate::learn::shard::Shard;
use crate::stop::Stop;

/// The batch script's place in the run folder.
pub const SCRIPT: &str = "slurm/shard.sh";
const MISTAKES: &str = "rowsmith-mistakes";

/// One generation's self-play, to be done on a cluster.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    pub folder: &'a RunFolder,
    pub config: &'a SlurmConfig,
    pub job: &'a SelfPlay,
    /// What `job` was made from.
    pub settings: &'a SelfPlayConfig,
    pub generation: u32,
    /// The generation whose weights play.
    pub player: u32,
    /// The number of shards. None is empty.
    pub count: u64,
}

impl Array<'_> {
    /// The games that shard `index` must play.
    pub fn share(&self, index: u64) -> u64 {
        Shard { index, count: self.count }.share_of(self.job.games)
    }

    /// The sound games that it has played.
    pub fn games_in(&self, index: u64) -> u64 {
        self.open(index).map_or(0, |games| games.map_while(Result::ok).count() as u64).min(self.share(index))
    }

    /// The log of all its attempts. Each writes a line as it begins, and one of JSON if it succeeds.
    pub fn log_path(&self, index: u64) -> PathBuf {
        self.folder.slurm_path().join(format!("shard-{index}.log"))
    }

    /// Makes NFS forget which files were absent: it does so when it sees that their folder has changed.
    pub fn refresh(&self) {
        let folder = self.folder.slurm_path();
        drop(tempfile::NamedTempFile::new_in(&folder));
        drop(fs::read_dir(&folder).map(Iterator::count));
    }

    /// The batch script. It runs in the run folder and takes the program as its argument, so it
    /// holds no text of the user's.
    pub fn script(&self) -> String {
        let Array { job, settings, config, player, .. } = self;
        let stones =
            settings.opening_stones.map(|[fewest, most]| format!("--opening-stones {fewest},{most}"));
        let options = [
            format!(
                "--rules {} --weights {}",
                job.rules,
                RunFolder::new(Path::new("")).weights_path(*player).display()
            ),
            format!(
                "--games {} --nodes {} --variations {} --max-moves {} --seed {}",
                job.games, job.nodes, job.variations, job.max_moves, job.seed
            ),
            format!("--threads {} --shard \"$SLURM_ARRAY_TASK_ID/{}\"", config.threads, self.count),
            format!("--out \"slurm/{}\"", self.name("$SLURM_ARRAY_TASK_ID")),
        ];
        let lines: Vec<String> = options
            .into_iter()
            .chain(stones)
            .chain(settings.balance.map(|most| format!("--balance {most}")))
            .chain(self.mistakes_path().map(|path| format!("--mistakes {path}")))
            // By now this is the name of the run's own copy.
            .chain(settings.openings.iter().map(|copy| format!("--openings {copy}")))
            .collect();
        format!(
            "#!/bin/sh\nexec >>\"slurm/shard-$SLURM_ARRAY_TASK_ID.log\" 2>&1\n\
             echo \"job $SLURM_JOB_ID began on $SLURMD_NODENAME\"\nexec \"$1\" selfplay --resume --json \\\n    {}\n",
            lines.join(" \\\n    ")
        )
    }

    /// The place in the run folder of the mistakes that the shards study, if they do.
    pub fn mistakes_path(&self) -> Option<String> {
        self.job.mistakes.as_ref().map(|list| format!("slurm/{}", list.file_name(MISTAKES)))
    }

    /// Deals the shards' games into the generation's file, in the order of their numbers.
    pub fn merge(&self, stop: &Stop) -> Result<()> {
        let Array { folder, job, generation, .. } = self;
        let mut readers: Vec<GameReader> =
            (0..self.count).map(|index| self.open(index)).collect::<Result<_>>()?;
        let mut writer = GameWriter::resume(&folder.games_path(*generation), &job.header(), |_| Ok(()))?;
        for number in 0..job.games {
            stop.check()?;
            let index = number % self.count;
            let game = readers[index as usize].next().transpose()?.filter(|game| game.number == number);
            let game =
                game.ok_or_else(|| Error::in_file(&self.path(index), format!("lacks game {number}")))?;
            if number >= writer.games() {
                writer.append(&game)?;
            }
        }
        writer.finish()
    }

    fn open(&self, index: u64) -> Result<GameReader> {
        let (path, shard) = (self.path(index), Shard { index, count: self.count });
        let reader = GameReader::open(&path)?;
        if *reader.header() != self.job.shard(shard).header() {
            return Err(Error::in_file(&path, "holds games of another job"));
        }
        Ok(reader)
    }

    fn path(&self, index: u64) -> PathBuf {
        self.folder.slurm_path().join(self.name(&index.to_string()))
    }

    fn name(&self, index: &str) -> String {
        format!("gen-{:04}-{index}-of-{}.games", self.generation, self.count)
    }
}

/// Whether `path` is named as the script, a log, a shard or their mistakes are, or as a write that a kill cut off.
pub fn is_array_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let shape: String = name.chars().filter(|letter| !letter.is_ascii_digit()).collect();
    ["shard.sh", "shard-.log", "gen---of-.games"].contains(&shape.as_str())
        || [MISTAKES, files::UNFINISHED_PREFIX].iter().any(|start| name.starts_with(start))
}
