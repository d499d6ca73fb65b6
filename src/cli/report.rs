//! `rowsmith report`.

use std::path::PathBuf;

use super::output::say;
use crate::error::Result;
use crate::train::folder::RunFolder;
use crate::train::state::RunState;
use crate::{files, report};

#[derive(clap::Args)]
pub struct Args {
    /// The run folder, finished or not, or the --resume file of a match or tournament
    #[arg(value_name = "DIR", default_value = "runs/default")]
    run: PathBuf,
    /// The page to write [default: DIR/report.html, which is always replaced]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    if args.run.is_file() {
        return super::arena::page::write(&args.run, args.out, args.force);
    }
    let folder = RunFolder::new(&args.run);
    let run = RunState::read(folder.clone(), folder.config()?)?;
    let out = args.out.unwrap_or_else(|| folder.report_path());
    files::check_output(&out, "html", args.force || out == folder.report_path(), &[folder.config_path()])?;
    files::write(&out, report::run::page(&run).as_bytes())?;
    say(out.display())
}
