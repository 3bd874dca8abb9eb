//! The checkpoint's file: JSON Lines, with a header, one part a line, and a checksum.
//! `docs/formats/checkpoints.md` describes it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Best, Checkpoint, Floor, Node, Search, Sourced};
use crate::error::{Error, ParseError, Result};
use crate::files::{self, Limits};
use crate::proof::{Chains, Cut, Identity, Scaling, quote};
use crate::solver::problem::Reversible;

const FORMAT: &str = "chemman-checkpoint";
/// The newest version. Only a search with chains or local cuts, or in another scale than the plain one, needs it.
const VERSION: u64 = 2;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    format: String,
    version: u64,
    game: String,
    /// The instance's hash. It and `game`, `climb` and `scale` are the [`Identity`].
    instance: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    climb: Option<u32>,
    #[serde(default, skip_serializing_if = "Scaling::is_plain")]
    pub(super) scale: Scaling,
    /// The last time that the search was split.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) round: Option<Round>,
    /// Which share of that round this is, from 1, unless it is the whole search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) share: Option<u16>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Round {
    pub(super) number: u32,
    /// The checksum of the checkpoint that was split.
    pub(super) of: String,
    pub(super) shares: u16,
    /// The shares that have come back.
    pub(super) merged: BTreeSet<u16>,
}

impl Header {
    pub(super) fn new(identity: Identity) -> Self {
        let Identity { game, hash: instance, climb, scale, .. } = identity;
        let (format, version) = (FORMAT.into(), VERSION);
        Self { format, version, game, instance, climb, scale, round: None, share: None }
    }

    /// Reads the first line of a checkpoint.
    pub(super) fn open(path: &Path) -> Result<Self> {
        Lines::new(files::open(path)?, &files::label(path)).header()
    }

    pub(super) fn identity(&self) -> Identity {
        let Self { game, instance: hash, climb, scale, .. } = self.clone();
        Identity { game, hash, climb, course: None, scale }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Reversible", rename_all = "kebab-case")]
enum Folding {
    Nowhere,
    BetweenStops,
    Everywhere,
}

/// A line after the header. They come in this order, and only cuts and nodes repeat. Chains may be missing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Part<'a> {
    Folding(#[serde(with = "Folding")] Reversible),
    Best(Cow<'a, Best>),
    Floor(Cow<'a, Floor>),
    Chains(Cow<'a, Chains>),
    Cut(Cow<'a, Cut>),
    Node(Cow<'a, Node>),
    /// Of the lines before it, each trimmed and with a line feed.
    Sha256(String),
}

/// The running checksum of a file's lines.
#[derive(Default)]
struct Checksum(Sha256);

impl Checksum {
    fn add(&mut self, line: &[u8]) {
        self.0.update(line);
        self.0.update("\n");
    }

    fn text(&self) -> String {
        self.0.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Replaces `path` by a checkpoint, atomically.
pub(super) fn save(path: &Path, header: &Header, search: &Search) -> Result<()> {
    files::write_with(path, |out| write(out, header, search))
}

pub(super) fn write(out: &mut dyn Write, header: &Header, search: &Search) -> io::Result<()> {
    let Search { folding, best, floor, chains, cuts, nodes } = search;
    let has_locals = cuts.iter().any(|cut| matches!(cut.value, Cut::Local { .. }));
    let is_new = chains.is_some() || has_locals || !header.scale.is_plain();
    let header = &Header { version: if is_new { VERSION } else { 1 }, ..header.clone() };
    let first = [
        Part::Folding(*folding),
        Part::Best(Cow::Borrowed(&best.value)),
        Part::Floor(Cow::Borrowed(&floor.value)),
    ];
    let chains = chains.iter().map(|chains| Part::Chains(Cow::Borrowed(&chains.value)));
    let cuts = cuts.iter().map(|cut| Part::Cut(Cow::Borrowed(&cut.value)));
    let nodes = nodes.iter().map(|node| Part::Node(Cow::Borrowed(&node.value)));
    let parts = first
        .into_iter()
        .chain(chains)
        .chain(cuts)
        .chain(nodes)
        .map(|part| serde_json::to_vec(&part));
    let mut checksum = Checksum::default();
    for line in std::iter::once(serde_json::to_vec(header)).chain(parts) {
        let line = line?;
        checksum.add(&line);
        out.write_all(&line)?;
        writeln!(out)?;
    }
    writeln!(out, "{}", serde_json::to_string(&Part::Sha256(checksum.text()))?)
}

/// The lines with a checksum that fits them, so that a test reaches what lies behind it.
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn sealed(text: &[u8]) -> Vec<u8> {
    let mut checksum = Checksum::default();
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).for_each(|line| checksum.add(line));
    [text, format!("\n{{\"sha256\":\"{}\"}}\n", checksum.text()).as_bytes()].concat()
}

/// The lines of a file that are not blank.
struct Lines<R> {
    source: BufReader<R>,
    label: Arc<str>,
    /// The number of the last line that was read.
    number: usize,
    checksum: Checksum,
}

impl<R: Read> Lines<R> {
    fn new(source: R, label: &str) -> Self {
        let (source, checksum) = (BufReader::new(source), Checksum::default());
        Self { source, label: label.into(), number: 0, checksum }
    }

    fn fault(&self, why: impl std::fmt::Display) -> Error {
        ParseError::on_line(self.number, why).in_file(&self.label)
    }

    fn damage(&self, why: impl std::fmt::Display) -> Error {
        self.fault(format_args!("the checkpoint is damaged: {why}"))
    }

    /// The next line that is not blank, without the space around it.
    fn next(&mut self, limits: Limits) -> Result<Option<Vec<u8>>> {
        loop {
            self.number += 1;
            let mut bytes = (limits.read_line(&mut self.source))
                .map_err(|cause| Error::io(format_args!("read {}", self.label), cause))?
                .map_err(|excess| self.damage(excess.cause))?;
            if bytes.is_empty() {
                return Ok(None);
            }
            bytes.truncate(bytes.trim_ascii_end().len());
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            if !text.is_empty() {
                bytes.drain(..bytes.len() - text.len());
                return Ok(Some(bytes));
            }
        }
    }

    fn header(&mut self) -> Result<Header> {
        /// What the header of every version holds.
        #[derive(Deserialize)]
        struct Stamp {
            format: String,
            version: u64,
        }
        let text = self.next(Limits::HEADER)?.unwrap_or_default();
        self.checksum.add(&text);
        match serde_json::from_slice(&text).ok().filter(|stamp: &Stamp| stamp.format == FORMAT) {
            None => Err(self.fault("this is not the header of a chemman checkpoint")),
            Some(Stamp { version, .. }) if version > VERSION => Err(self.fault(format_args!(
                "the checkpoint's format version {version} is newer than version {VERSION}, \
                 which this chemman reads; update chemman"
            ))),
            Some(Stamp { version: 0, .. }) => Err(self.damage("there is no format version 0")),
            Some(_) => serde_json::from_slice(&text).map_err(|cause| self.damage(quote(&cause))),
        }
    }

    fn part(&mut self) -> Result<Part<'static>> {
        let text =
            self.next(Limits::CHECKPOINT_LINE)?.ok_or_else(|| self.damage("it is cut short"))?;
        let part = serde_json::from_slice(&text).map_err(|cause| self.damage(quote(&cause)))?;
        if !matches!(part, Part::Sha256(_)) {
            self.checksum.add(&text);
        }
        Ok(part)
    }

    fn sourced<T: Clone>(&self, value: Cow<'_, T>) -> Sourced<T> {
        Sourced { value: value.into_owned(), source: Some((Arc::clone(&self.label), self.number)) }
    }

    /// Reads up to the checksum, and compares that.
    fn search(&mut self) -> Result<Search> {
        const MISPLACED: &str = "the line is out of place";
        let Part::Folding(folding) = self.part()? else { return Err(self.damage(MISPLACED)) };
        let Part::Best(best) = self.part()? else { return Err(self.damage(MISPLACED)) };
        let best = self.sourced(best);
        let Part::Floor(floor) = self.part()? else { return Err(self.damage(MISPLACED)) };
        let floor = self.sourced(floor);
        let mut search =
            Search { folding, best, floor, chains: None, cuts: Vec::new(), nodes: Vec::new() };
        loop {
            let is_first =
                search.chains.is_none() && search.cuts.is_empty() && search.nodes.is_empty();
            match self.part()? {
                Part::Chains(chains) if is_first => search.chains = Some(self.sourced(chains)),
                Part::Cut(cut) if search.nodes.is_empty() => search.cuts.push(self.sourced(cut)),
                Part::Node(node) => search.nodes.push(self.sourced(node)),
                Part::Sha256(sum) if sum == self.checksum.text() => return Ok(search),
                Part::Sha256(_) => return Err(self.damage("its checksum does not match")),
                _ => return Err(self.damage(MISPLACED)),
            }
        }
    }
}

impl Checkpoint {
    /// Reads a file. That checks its form, and none of its claims.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::read(files::open(path)?, &files::label(path))
    }

    pub(crate) fn read(source: impl Read, label: &str) -> Result<Self> {
        let mut lines = Lines::new(source, label);
        let (header, mut search) = (lines.header()?, lines.search()?);
        if lines.next(Limits::HEADER)?.is_some() {
            return Err(lines.damage("there is text after the checksum"));
        }
        search.check_shape(header.share.is_some())?;
        Ok(Self { header, search, checksum: lines.checksum.text(), label: lines.label })
    }

    /// The error for a file that is sound but of no use here.
    pub(super) fn refuse(&self, why: impl std::fmt::Display) -> Error {
        ParseError::in_whole(why).in_file(&self.label)
    }
}
