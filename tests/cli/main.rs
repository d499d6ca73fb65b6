//! Tests that run the real binaries, as one program so that they link once.

mod analyze;
mod bot;
mod damage;
mod experiments;
mod export;
mod game_files;
mod golden;
mod import;
mod inspect;
mod jobs;
mod matches;
mod mutants;
mod pipeline;
mod play;
mod programs;
mod resume;
mod runs;
mod ship;
mod slurm;
mod stages;
mod stand_ins;
mod support;
mod toto;
mod tournaments;
mod training;
mod yixin;
