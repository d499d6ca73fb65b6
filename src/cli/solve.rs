//! `rowsmith solve`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::HumanBytes;

use super::options::Threads;
use super::output::{bar, note};
use super::verify::Verdict;
use crate::analysis::inputs::Source;
use crate::arena::PlayerSpec;
use crate::error::{Error, Result};
use crate::files::{Claim, Endings};
use crate::game::{Board, Side};
use crate::proof::Proof;
use crate::solve::Job;
use crate::stop::Stop;

/// The most work that a kill loses.
const SAVE_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    /// Moves (h8i7), a file of games, a diagram, or - for stdin [default: the empty board]
    #[arg(value_name = "POSITION", allow_hyphen_values = true)]
    source: Option<String>,
    #[command(flatten)]
    selection: super::position::Args,
    /// The proof, which is also where the work is kept; the same command resumes it
    #[arg(long, value_name = "FILE", default_value = "solution.proof")]
    out: PathBuf,
    /// Search for at most this long; the check of the result comes after that
    #[arg(long, value_name = "M", default_value_t = 60.0, value_parser = minutes)]
    minutes: f64,
    /// The weights that guide the search: a file, a run folder, embedded or zero
    #[arg(long, value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    #[command(flatten)]
    threads: Threads,
    /// Start afresh, whatever the file holds
    #[arg(long)]
    force: bool,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&minutes| minutes > 0.0 && minutes <= 1e7)
        .ok_or("expected a number above 0, up to 10000000")
}

pub fn run(args: Args) -> Result<()> {
    let source = Source::of(args.source.as_deref().unwrap_or_default())?;
    let selection = args.selection.selection(&args.weights)?;
    let start = source.one(&selection, args.selection.game().unwrap_or(1))?.position().board;
    if start.outcome().is_some() {
        return Err(Error::input("the game is over, so there is nothing to solve"));
    }
    let weights = args.weights.weights(start.rules())?;
    let inputs = [args.weights.inputs(), source.paths()].concat();
    let (claim, signals) = (Claim::file(&args.out, Endings::PROOF, true, &inputs)?, Stop::on_signals()?);
    args.threads.start()?;
    let job = if args.out.exists() && !args.force { resume(&args, &start)? } else { Job::new(&start) };

    let save = || {
        let proof = job.proof();
        let bytes = proof.to_bytes();
        claim.write(&bytes).map(|()| (proof, HumanBytes(bytes.len() as u64)))
    };
    let (progress, mut saved) = (bar("Solving", 1, "replies"), Instant::now());
    let stop = signals.child(Some(Duration::from_secs_f64(60.0 * args.minutes)));
    job.run(&weights, rayon::current_num_threads(), &stop, || {
        let (won, all) = job.progress();
        progress.set_length(all as u64);
        progress.set_position(won as u64);
        if saved.elapsed() >= SAVE_INTERVAL {
            let (_, size) = save()?;
            progress.suspend(|| note(format!("{won} of {all} replies are won; saved {size}")));
            saved = Instant::now();
        }
        Ok(())
    })?;
    drop(progress);

    let (proof, size) = save()?;
    let goes_on = match args.force {
        _ if proof.plan.is_whole() || job.is_drawn() => "",
        true => "; the same command without --force carries on",
        false => "; the same command carries on",
    };
    note(format!("wrote {} ({size}){goes_on}", args.out.display()));
    let mut verdict = Verdict::of(&proof, &args.out, &signals)?;
    verdict.is_drawn = job.is_drawn();
    verdict.print(args.json)
}

fn resume(args: &Args, start: &Board) -> Result<Job> {
    let advise =
        |cause: Error| Error::input(format!("{cause}; choose another name, or pass --force to replace it"));
    let job = Job::resume(|plans| {
        let proof = Proof::load(&args.out, plans).map_err(advise)?;
        let position =
            |board: &Board| (board.rules(), board.to_move(), Side::BOTH.map(|side| board.stones(side)));
        let other = || advise(Error::in_file(&args.out, "is about another position, or other rules"));
        (position(proof.statement.start()) == position(start)).then_some(proof).ok_or_else(other)
    })?;
    note(format!("going on from {}", args.out.display()));
    Ok(job)
}
