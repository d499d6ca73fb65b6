//! `rowsmith report`.

use std::path::PathBuf;

use super::output::say;
use crate::error::Result;
use crate::files::{Claim, Endings};
use crate::jobs::own;
use crate::jobs::run::folder::RunFolder;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// A run or a sweep, finished or not; several runs to lay over each other; or the --resume file of a match or tournament
    #[arg(value_name = "DIR", default_value = "runs/default")]
    paths: Vec<PathBuf>,
    /// The page to write [default: DIR/report.html, where an earlier page is replaced; for several runs, comparison.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (page, own_page) = match args.paths.as_slice() {
        [file] if file.is_file() => return super::arena::page::write(file, args.out, args.force),
        [root] => (report::folder_page(root)?, Some(RunFolder::new(root).report_path())),
        roots => (report::overlay::runs("Comparison", roots)?, None),
    };
    let out = args.out.or(own_page.clone()).unwrap_or("comparison.html".into());
    let is_own = Some(&out) == own_page.as_ref() && own::is_own(&out);
    Claim::file(&out, Endings::HTML, args.force || is_own, &args.paths)?.write(page.as_bytes())?;
    say(out.display())
}
