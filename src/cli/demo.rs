//! `chemman demo`.

use std::path::{Path, PathBuf};

use super::run::{Log, experiment};
use super::{Exit, output};
use crate::error::Result;
use crate::files;
use crate::lab::{Spec, create_ignored_folder};
use crate::methods::all_methods;

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../mazes/", $name)))),*] };
}

const MAZES: [(&str, &str); 5] =
    built_in!["example1.in", "example2.in", "arcade.in", "rooms.in", "corridors.in"];
const OFFICIAL_FOLDER: &str = "mazes/official";
const OFFICIAL: [&str; 4] = ["simple.in", "level1.in", "level2.in", "level3.in"];
const METHODS: [&str; 6] = ["branch-cut", "mip", "eax", "local-search", "two-opt", "nearest"];

/// Solve the built-in mazes with each method, and write results and charts
///
/// The official mazes are included if they are in mazes/official below the current folder.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder for the results
    #[arg(long, value_name = "DIR", default_value = "out/demo")]
    out: PathBuf,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let mut mazes: Vec<_> = MAZES.map(|(name, text)| (name, Vec::from(text))).into();
    for name in OFFICIAL {
        let path = Path::new(OFFICIAL_FOLDER).join(name);
        if path.is_file() {
            mazes.push((name, files::read(&path, files::Limits::GRID)?));
        }
    }
    // Copies make the spec work from its own folder, as a start for an experiment of one's own.
    let inputs = create_ignored_folder(&args.out.join("demo-input"))?;
    mazes.iter().try_for_each(|(name, bytes)| files::write(&inputs.join(name), bytes))?;
    let spec = inputs.join("demo.toml");
    files::write(&spec, spec_text(mazes.iter().map(|&(name, _)| name).collect()))?;

    let exit = experiment(&Spec::load(&spec)?, &args.out, 1, None, Log::Failures)?;
    if exit == Exit::Done && mazes.len() < MAZES.len() + OFFICIAL.len() {
        output::print_line(
            "\nThe challenge's own mazes are not built in. To fetch and prove them, run this in \
             chemman's checkout:\n  make official",
        )?;
    }
    Ok(exit)
}

fn spec_text(mazes: Vec<&str>) -> String {
    // A build without HiGHS has only some of them.
    let exists = |method: &&str| all_methods().iter().any(|(name, _)| name == method);
    let methods: Vec<_> = METHODS.into_iter().filter(exists).collect();
    format!(
        "version = 1\ntitle = \"chemman demo\"\ninstances = {mazes:?}\nmethods = {methods:?}\n\
         time_limit = 30\nproofs = true\nladder = true\n"
    )
}
