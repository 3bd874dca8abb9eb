//! The TOML file that says what to run: loading it, and what holds for each group of instances.

pub(super) mod command;
pub(super) mod instances;
mod keys;
mod methods;
pub(super) mod plan;
pub(super) mod variant;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::error::{Error, ParseError, Result};
use crate::files;
use crate::lab::results::run_record::RunLimits;
use crate::lab::version_error;
use crate::tours::ReadOptions;
use keys::{Body, Columns, Entry, NoLeg, PlaceName, Prices, Sweep, VariantTable};

const DEFAULT_TIME_LIMIT: f64 = 60.0;
/// A year. It keeps every sum of instants in range.
const MAX_TIME_LIMIT: f64 = 31_536_000.0;

pub(crate) struct Spec {
    /// The file's name without its extension.
    pub(crate) name: String,
    pub(crate) text: String,
    /// What the spec's paths are relative to. It is absolute.
    pub(crate) folder: PathBuf,
    label: String,
    pub(crate) body: Body,
}

/// What holds for one group.
pub(crate) struct GroupSettings<'a> {
    pub(crate) methods: &'a [Spanned<String>],
    pub(crate) seeds: &'a [u64],
    pub(crate) limits: RunLimits,
    pub(crate) climb: Option<&'a Spanned<Prices>>,
    pub(crate) no_return: bool,
    pub(crate) first: Option<String>,
    pub(crate) last: Option<String>,
    pub(crate) revisit: bool,
    pub(crate) read: ReadOptions,
}

impl Spec {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let (label, text) =
            (files::label(path), files::decode(&files::read(path, files::Limits::SPEC)?));
        // The version comes first, because a newer spec may well have keys that are unknown here.
        #[derive(Deserialize)]
        struct Head {
            version: Option<i64>,
        }
        let head: Head = parse(&text).map_err(|error| error.in_file(&label))?;
        if let Some(trouble) = head.version.and_then(version_error) {
            return Err(ParseError::in_whole(trouble).in_file(label));
        }
        let body = parse(&text).map_err(|error| error.in_file(&label))?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = (folder.unwrap_or(Path::new(".")).canonicalize())
            .map_err(|cause| Error::io(format_args!("find the folder of {label}"), cause))?;
        let stem = path.file_stem().filter(|_| !files::is_standard_stream(path));
        let name = stem.map_or("experiment".into(), |stem| stem.to_string_lossy().into_owned());
        Ok(Self { name, text, folder, label, body })
    }

    /// Whether the runs' routes go into the folder of results.
    pub(crate) fn keeps_routes(&self) -> bool {
        self.body.routes.unwrap_or(true)
    }

    /// An error about something that the spec holds.
    pub(crate) fn error_at<T>(&self, place: &Spanned<T>, cause: impl Display) -> Error {
        ParseError::on_line(position(&self.text, place.span().start).0, cause).in_file(&self.label)
    }

    pub(crate) fn error_in_whole(&self, cause: impl Display) -> Error {
        ParseError::in_whole(cause).in_file(&self.label)
    }

    /// Like [`Spec::error_at`], for a file that the set-up named by `needs` would have brought.
    pub(crate) fn missing<T>(&self, place: &Spanned<T>, cause: impl Display) -> Error {
        let needs = self.body.needs.as_ref().map(|needs| format!("; the spec needs {needs}"));
        self.error_at(place, format!("{cause}{}", needs.unwrap_or_default()))
    }

    pub(crate) fn settings<'a>(&'a self, entry: &'a Spanned<Entry>) -> Result<GroupSettings<'a>> {
        let (group, top) = (&entry.get_ref().0, &self.body);
        let methods = self.pick([&group.methods, &top.methods], "methods is empty", |methods| {
            !methods.is_empty()
        })?;
        let methods = methods.ok_or_else(|| {
            self.error_at(entry, "these instances have no methods; add methods = [\"branch-cut\"]")
        })?;
        let seeds =
            self.pick([&group.seeds, &top.seeds], "seeds is empty", |seeds| !seeds.is_empty())?;
        let threads =
            self.pick([&group.threads, &top.threads], "threads must be 1 to 256", |n| {
                (1..=256).contains(n)
            })?;
        let seconds = self.pick(
            [&group.time_limit, &top.time_limit],
            "time_limit must be more than 0 seconds and at most a year",
            |&seconds| seconds > 0.0 && seconds <= MAX_TIME_LIMIT,
        )?;
        let memory = self.pick(
            [&group.memory_limit_mib, &top.memory_limit_mib],
            "memory_limit_mib must be at least 1; leave it out for no limit",
            |&mib| mib > 0,
        )?;
        self.pick([&group.climb, &top.climb], "climb is empty", |it| !it.all().is_empty())?;
        let climb = group.climb.as_ref().or(top.climb.as_ref());
        let limits = RunLimits {
            threads: threads.copied().unwrap_or(1),
            seconds: seconds.copied().unwrap_or(DEFAULT_TIME_LIMIT),
            memory_mib: memory.copied(),
        };
        let place = |own: &Option<_>, shared: &Option<_>| {
            own.as_ref().or(shared.as_ref()).map(PlaceName::text)
        };
        let columns = group.columns.as_ref().or(top.columns.as_ref()).map(Columns::text);
        let no_leg = group.no_leg.as_ref().or(top.no_leg.as_ref()).map(NoLeg::text);
        let one_way = group.one_way.or(top.one_way).unwrap_or(false);
        let read = ReadOptions::of_flags([None, columns.as_deref(), no_leg.as_deref()], one_way);
        Ok(GroupSettings {
            methods,
            seeds: seeds.map_or(&[0], Vec::as_slice),
            limits,
            climb,
            no_return: group.no_return.or(top.no_return).unwrap_or(false),
            first: place(&group.first, &top.first),
            last: place(&group.last, &top.last),
            revisit: group.revisit.or(top.revisit).unwrap_or(false),
            read: read.map_err(|why| self.error_at(entry, why))?,
        })
    }

    /// The first of `choices` that is set. All of them must be valid.
    pub(crate) fn pick<'a, T, const N: usize>(
        &self,
        choices: [&'a Option<Spanned<T>>; N],
        complaint: &str,
        is_valid: impl Fn(&T) -> bool,
    ) -> Result<Option<&'a T>> {
        let mut set = choices.into_iter().flatten();
        match set.clone().find(|value| !is_valid(value.get_ref())) {
            Some(wrong) => Err(self.error_at(wrong, complaint)),
            None => Ok(set.next().map(Spanned::get_ref)),
        }
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> std::result::Result<T, ParseError> {
    toml::from_str(text).map_err(|error| {
        let cause = error.message().replace("field", "key").replace('\n', "; ");
        match error.span().filter(|span| *span != (0..0)) {
            Some(span) => {
                let (line, column) = position(text, span.start);
                ParseError::at(line, column, cause)
            }
            None => ParseError::in_whole(cause),
        }
    })
}

/// The line and column of a byte.
fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let column = before.chars().rev().take_while(|&letter| letter != '\n').count();
    (before.matches('\n').count() + 1, column + 1)
}
