//! Arguments that several subcommands share.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;

use super::{live, output};
use crate::error::{Error, Result};
use crate::files;
use crate::games::MAX_CLIMB;
use crate::instance::{Instance, KINDS, Kind};
use crate::methods::Options;
use crate::outputs::{Contents, Identity};
use crate::tours::ReadOptions;

pub(super) fn games() -> PossibleValuesParser {
    PossibleValuesParser::new(KINDS.iter().map(|kind| kind.name))
}

/// The instance to work on.
#[derive(clap::Args)]
pub(super) struct Source {
    /// The maze or other instance; its extension picks the game
    pub(super) file: PathBuf,
    /// Read the file as this game, whatever its extension
    #[arg(long, value_parser = games())]
    game: Option<String>,
    /// Take FILE as a text, and work on its QR code
    #[arg(long)]
    text: bool,
    #[command(flatten)]
    rules: Rules,
    /// Find an open path through the places, with no leg back
    #[arg(long)]
    no_return: bool,
    /// Begin at the place with this name, or at the node with this number
    #[arg(long, value_name = "NAME", allow_negative_numbers = true)]
    first: Option<String>,
    /// End at this place; it implies --no-return
    #[arg(long, value_name = "NAME", allow_negative_numbers = true)]
    last: Option<String>,
    /// Let the route pass a place again, as on a road network
    #[arg(long)]
    revisit: bool,
    /// Which column of a table is what, by its header or its number from 1
    ///
    /// As in name=City,lat=Y,lon=X. The roles are name, x, y, z, lat, lon, group, prize, from, to and
    /// length. With nothing after =, no column has that role.
    #[arg(long, value_name = "ROLE=COLUMN,...")]
    columns: Option<String>,
    /// The number that means no leg in a table, or none if all are lengths
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    no_leg: Option<String>,
    /// Do not mirror a triangle or a list of legs
    #[arg(long)]
    one_way: bool,
}

impl Source {
    /// Reads the instance, and prints its warnings.
    pub(super) fn load(&self) -> Result<Instance> {
        self.load_file(&self.file)
    }

    /// Reads another instance with the same flags.
    pub(super) fn load_file(&self, file: &Path) -> Result<Instance> {
        let flags = [&self.game, &self.columns, &self.no_leg].map(Option::as_deref);
        let options = ReadOptions::of_flags(flags, self.one_way)?;
        let instance = self.rules.apply(if self.text {
            let message = file.to_str().ok_or_else(|| Error::input("the text is not UTF-8"))?;
            let (kind, contents) = Kind::encoding(self.game.as_deref(), message)?;
            Instance::read_with(kind, "text", contents.as_bytes(), &options)?
        } else {
            options.open(file)?
        })?;
        for warning in instance.warnings() {
            output::warn(format_args!("{}: {warning}", files::label(file)));
        }
        instance.with_named_course(
            [self.no_return, self.revisit],
            self.first.as_deref(),
            self.last.as_deref(),
        )
    }

    /// Reads a route file for the instance, and prints its warnings.
    pub(super) fn load_route(&self, instance: &Instance, path: &Path) -> Result<String> {
        check_one_standard_input([path, &self.file])?;
        instance.load_route(path, output::warn)
    }
}

pub(super) fn check_one_standard_input(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    if paths.into_iter().filter(|path| files::is_standard_stream(path.as_ref())).count() > 1 {
        return Err(Error::input("only one file can be standard input"));
    }
    Ok(())
}

/// Each maze with its route, from a list in which they take turns.
pub(super) fn pairs(paths: &[PathBuf]) -> Result<&[[PathBuf; 2]]> {
    check_one_standard_input(paths)?;
    match paths.as_chunks() {
        (_, [last]) => Err(Error::input(format!(
            "{} has no route; give a maze and a route for each",
            files::label(last)
        ))),
        (pairs, _) => Ok(pairs),
    }
}

/// Fails before any work if `path` is the instance, is named as another format or cannot be written.
pub(super) fn check_output(instance: &Instance, path: &Path, contents: Contents<'_>) -> Result<()> {
    instance.file.protect("the instance", path)?;
    contents.check_name(path)?;
    check_writable(path)
}

/// The same for a route, whose format depends on the name.
pub(super) fn check_route_output(instance: &Instance, path: &Path) -> Result<()> {
    instance.check_route_path(path)?;
    check_writable(path)
}

pub(super) fn check_writable(path: &Path) -> Result<()> {
    if files::is_standard_stream(path) { Ok(()) } else { files::check_writable(path) }
}

/// Fails if two of these arguments name the same file.
pub(super) fn check_distinct(paths: &[(&str, Option<&PathBuf>)]) -> Result<()> {
    let mut named = HashMap::new();
    for (flag, path) in paths {
        if let Some(earlier) = path.and_then(|path| named.insert(Identity::of(path), flag)) {
            return Err(Error::input(format!("{earlier} and {flag} name the same file")));
        }
    }
    Ok(())
}

/// The parameters of a game's rules.
#[derive(clap::Args)]
pub(super) struct Rules {
    /// What a climb up or down costs in a Chem-Man maze, from 1 to 1000 [default: 8]
    #[arg(
        long,
        value_name = "N",
        value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_CLIMB)),
        allow_negative_numbers = true
    )]
    climb: Option<u32>,
}

impl Rules {
    pub(super) fn apply(&self, instance: Instance) -> Result<Instance> {
        match self.climb {
            Some(price) => instance.with_climb(price),
            None => Ok(instance),
        }
    }
}

/// What a run may use.
#[derive(clap::Args)]
pub(super) struct LimitArgs {
    /// Stop after this many seconds in all, with what is known by then
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Threads to use, at most one for each core; one gives repeatable results [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    /// Seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl LimitArgs {
    /// Options whose clock began at `started`, and which Ctrl-C interrupts from now on.
    pub(super) fn options(&self, started: Instant) -> Options {
        Options {
            time_limit: self.time_limit,
            threads: self.threads.map_or(0, usize::from),
            seed: self.seed,
            started: Some(started),
            interrupt: Some(live::interrupt_flag()),
            ..Options::default()
        }
    }
}

/// Does `work` on each of `items`, with an equal share of the time that is left. The small ones go
/// first, and so leave what they do not need to the large. The results are in the order of `items`.
pub(super) fn in_equal_shares<I, T>(
    items: impl Iterator<Item = I>,
    size: impl Fn(&I) -> usize,
    options: &Options,
    work: impl Fn(I, Options) -> Result<T>,
) -> Result<Vec<T>> {
    let mut waiting: Vec<_> = items.enumerate().collect();
    waiting.sort_by_key(|(_, item)| std::cmp::Reverse(size(item)));
    let mut done = BTreeMap::new();
    while let Some((place, item)) = waiting.pop() {
        let time_limit = options.budget()?.share(1.0 / (waiting.len() + 1) as f64).remaining();
        done.insert(place, work(item, Options { time_limit, started: None, ..options.clone() })?);
    }
    Ok(done.into_values().collect())
}

pub(super) fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, 0 or more, such as 60 or 0.5")
}
