//! The proof file: JSON Lines, with a header, one step a line, and a closing line.
//! `docs/formats/proofs.md` is its specification.
//!
//! An array may stand for an object, so the order of fields is part of the format: new ones go last.

use std::io::{BufReader, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Identity, Proof, Scaling};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{self, Limits};
use crate::outputs::{Contents, Input};
use crate::solver::problem::{Cost, Stop};

const FORMAT: &str = "chemman-proof";
/// The newest version. A proof is written in the oldest one that has all its steps.
const VERSION: u64 = 3;
const END: &str = "\"end\"";

/// Multipliers are whole numbers of this fraction of a cost.
pub(crate) const UNIT: i128 = 1 << 24;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) format: String,
    pub(super) version: u64,
    pub(super) game: String,
    /// The instance's hash. It and `game`, `climb`, `course` and `scale` are the [`Identity`].
    pub(super) instance: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) climb: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) course: Option<String>,
    /// The claim: no tour costs less.
    pub(super) bound: Cost,
    /// A further claim: no tour could cost that much, so there is none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) infeasible: bool,
    #[serde(default, skip_serializing_if = "Scaling::is_plain")]
    pub(super) scale: Scaling,
}

impl Header {
    /// `version` is the oldest that has all the steps.
    pub(super) fn new(identity: Identity, bound: Cost, version: u64) -> Self {
        let Identity { game, hash: instance, climb, course, scale } = identity;
        let (format, version) = (FORMAT.into(), if scale.is_plain() { version } else { 3 });
        Self { format, version, game, instance, climb, course, bound, infeasible: false, scale }
    }

    pub(super) fn identity(&self) -> Identity {
        let Self { game, instance: hash, climb, course, scale, .. } = self.clone();
        Identity { game, hash, climb, course, scale }
    }
}

/// The tree in preorder. Each node is some reductions, and then a leaf or a branch.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Step {
    /// Defines the next cut. Cuts are numbered from 0 and hold everywhere.
    Cut(Cut),
    /// Drops, for this node and below, the legs that these multipliers show to be too dear.
    Reduce(Multipliers),
    /// The lower child follows, and then the upper.
    Branch(Branch),
    /// These multipliers show the bound for this node.
    Leaf(Multipliers),
    /// A spanning tree shows the bound for every tour.
    Tree(Tree),
    /// Drops, for the whole tree, the legs that pass over stops of these chains. Only the first step can.
    Chains(Chains),
}

impl Step {
    /// The first version of the format that has this kind of step.
    pub(super) fn version(&self) -> u64 {
        match self {
            Self::Chains(_) | Self::Cut(Cut::Local { .. }) => 3,
            Self::Tree(_) | Self::Cut(Cut::Star { .. }) => 2,
            Self::Cut(Cut::Comb { anchors, .. }) if !anchors.is_empty() => 2,
            _ => 1,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tree {
    /// For each end, what is taken off its legs and added to its passes.
    pub(crate) prices: Vec<i64>,
    /// For each stop. No leg is taken to weigh more than the higher level of its two stops.
    pub(crate) levels: Vec<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Chains {
    /// Of each chain, in order.
    pub(crate) stops: Vec<Vec<Stop>>,
    /// Only legs of at most this cost lead along a chain.
    pub(crate) longest: u32,
}

/// A set of ends: all those of some stops, and some more.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Set {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stops: Vec<Stop>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) ends: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Cut {
    Subtour {
        set: Set,
        inside: Stop,
        outside: Stop,
        #[serde(default, skip_serializing_if = "Fees::is_empty")]
        fees: Fees,
    },
    Switch {
        set: Set,
        stop: Stop,
    },
    Comb {
        handle: Set,
        teeth: Vec<[Set; 2]>,
        splits: Vec<Stop>,
        #[serde(default, skip_serializing_if = "Fees::is_empty")]
        fees: Fees,
        /// For each tooth, a stop in each half and one in neither. Needed where stops are optional.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        anchors: Vec<[Stop; 3]>,
    },
    Star {
        /// The stops that lie in exactly one handle, in exactly two, and so on.
        layers: Vec<Vec<Stop>>,
        teeth: Vec<Vec<Stop>>,
    },
    Local {
        /// Nodes 1, 2 and so on. All other ends are node 0.
        nodes: Vec<Set>,
        /// For each node, the coefficient of a leg to each node up to itself.
        weights: Vec<Vec<u16>>,
        anchors: Vec<Stop>,
        least: u16,
        /// Stops, each with the coefficient of its switch.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        switches: Vec<(Stop, u16)>,
    },
}

/// Terms of a cut that stand in for the crossings that a tour makes inside stops.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fees {
    /// Stops, each with the coefficient of its switch.
    pub(crate) switches: Vec<(Stop, i32)>,
    /// Ends, each with what is added to the coefficient of every leg at it.
    pub(crate) ends: Vec<(usize, i32)>,
}

impl Fees {
    fn is_empty(&self) -> bool {
        self.switches.is_empty() && self.ends.is_empty()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Branch {
    /// No leg joins the two sets, or at least one does.
    Between([Set; 2]),
    /// At most `at_most` legs cross the set, or at least two more.
    Crossings { set: Set, at_most: u32 },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Multipliers {
    /// For each stop, of the equation that it is entered once. An empty list is all zeros.
    pub(crate) enter: Vec<i128>,
    /// The same for leaving.
    pub(crate) leave: Vec<i128>,
    /// Cuts by their numbers.
    pub(crate) cuts: Vec<(usize, i128)>,
    /// For each branch from the root down to this node.
    pub(crate) branches: Vec<i128>,
}

impl Proof {
    /// Writes the proof to a file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written, is the instance's own, or has the extension of another format.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.instance_file.protect("the instance", path.as_ref())?;
        Contents::PROOF.check_name(path.as_ref())?;
        files::write_with(path.as_ref(), |out| self.write(out))
    }

    /// Writes the contents of the proof's file.
    pub fn write(&self, out: &mut dyn Write) -> std::io::Result<()> {
        serde_json::to_writer(&mut *out, &self.header)?;
        for (_, step) in &self.steps {
            writeln!(out)?;
            serde_json::to_writer(&mut *out, step)?;
        }
        writeln!(out, "\n{END}")
    }

    /// Reads a proof from a file. That does not check it: see [`Proof::verify`].
    ///
    /// # Errors
    /// A file that is not a whole, well-formed proof is [`ErrorKind::Rejected`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::read(files::open(path)?, &files::label(path))
    }

    /// The same from the contents of a file, which errors call `label`.
    pub fn read(source: impl Read, label: &str) -> Result<Self> {
        let reject = |line: usize, why: &dyn std::fmt::Display| {
            Error::new(ErrorKind::Rejected, format_args!("{label}: line {line}: {why}"))
        };
        let mut source = BufReader::new(source);
        let (mut header, mut steps, mut has_ended) = (None, Vec::new(), false);
        for line in 1.. {
            let limits = if header.is_none() { Limits::HEADER } else { Limits::PROOF_LINE };
            let bytes = (limits.read_line(&mut source))
                .map_err(|cause| Error::io(format_args!("read {label}"), cause))?
                .map_err(|excess| reject(line, &excess.cause))?;
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            let malformed = |cause| {
                reject(line, &format_args!("the step is malformed or cut short: {}", quote(&cause)))
            };
            match header {
                Some(header) if bytes.is_empty() && has_ended => {
                    return Ok(Self {
                        header,
                        steps,
                        label: label.into(),
                        instance_file: Input::NONE,
                    });
                }
                _ if bytes.is_empty() => {
                    return Err(reject(
                        line,
                        &"the proof is cut short: its closing line is missing",
                    ));
                }
                _ if text.is_empty() => {}
                _ if has_ended => {
                    return Err(reject(line, &"there is text after the closing line"));
                }
                None => header = Some(read_header(text).map_err(|why| reject(line, &why))?),
                _ if text == END.as_bytes() => has_ended = true,
                Some(Header { version, .. }) => {
                    let step: Step = serde_json::from_slice(text).map_err(malformed)?;
                    if step.version() > version {
                        return Err(reject(
                            line,
                            &format_args!("format version {version} has no such step"),
                        ));
                    }
                    steps.push((line, step));
                }
            }
        }
        unreachable!("the loop returns at the end of the file")
    }
}

fn read_header(text: &[u8]) -> std::result::Result<Header, String> {
    /// What the header of every version holds.
    #[derive(Deserialize)]
    struct Stamp {
        format: String,
        version: u64,
    }
    match serde_json::from_slice(text).ok().filter(|stamp: &Stamp| stamp.format == FORMAT) {
        None => Err("this is not the header of a chemman proof".into()),
        Some(Stamp { version: 1..=VERSION, .. }) => match serde_json::from_slice(text) {
            Ok(Header { version: 1, infeasible: true, .. }) => {
                Err("format version 1 cannot claim that there is no tour".into())
            }
            Ok(Header { version: ..3, scale, .. }) if !scale.is_plain() => {
                Err("a scale needs format version 3".into())
            }
            header => header.map_err(|cause| format!("the header is malformed: {}", quote(&cause))),
        },
        Some(Stamp { version, .. }) => Err(format!(
            "the proof has format version {version}, and this chemman reads versions 1 to {VERSION}"
        )),
    }
}

/// The parser repeats the file's own text, which must not flood or steer a terminal.
pub(crate) fn quote(cause: &impl ToString) -> String {
    let cause = cause.to_string().replace(" at line 1 column ", " at column ");
    cause.chars().take(200).map(|char| if char.is_control() { ' ' } else { char }).collect()
}
