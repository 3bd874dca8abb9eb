//! `chemman completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, output};
use crate::error::Result;

/// Print a shell's completion script
///
/// For bash, add this to ~/.bashrc:  source <(chemman completions bash)
#[derive(clap::Args)]
pub(super) struct Args {
    /// The shell to complete in
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "chemman", &mut script);
    output::print(script)?;
    Ok(Exit::Done)
}
