//! Dealing a search's open nodes out to shares, and grafting their subtrees back.
//!
//! A share is a checkpoint with only the paths from the root to its own open nodes.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::format::{self, Round};
use super::tree::{Node, Place};
use super::{Checkpoint, Search, Sourced};
use crate::error::Result;
use crate::solver::problem::Cost;

/// What became of a split.
pub(crate) struct Split {
    pub(crate) round: u32,
    pub(crate) open: usize,
    pub(crate) shares: Vec<PathBuf>,
}

impl Checkpoint {
    /// Writes at most `count` shares to `folder`, each with at least one open node. The checkpoint
    /// at `path` enters a new round, unless it has no open node.
    pub(crate) fn split(mut self, path: &Path, count: u16, folder: &Path) -> Result<Split> {
        let (places, portions) = self.deal(count)?;
        let round = self.header.round.as_ref().map_or(0, |round| round.number);
        let mut split =
            Split { round, open: portions.iter().map(Vec::len).sum(), shares: Vec::new() };
        if portions.is_empty() {
            return Ok(split);
        }
        split.round = round.saturating_add(1);
        self.header.round = Some(Round {
            number: split.round,
            of: self.checksum.clone(),
            shares: portions.len() as u16,
            merged: BTreeSet::new(),
        });
        crate::files::create_folder(folder)?;
        format::save(path, &self.header, &self.search)?;
        for (portion, number) in portions.iter().zip(1..=count) {
            self.header.share = Some(number);
            let path = folder.join(format!("share-{number}"));
            format::save(&path, &self.header, &self.search.share(&places, portion))?;
            split.shares.push(path);
        }
        Ok(split)
    }

    /// Deals the open nodes in turn from the lowest bound up, so that all portions get hard ones.
    fn deal(&self, count: u16) -> Result<(Vec<Place>, Vec<Vec<usize>>)> {
        if self.header.share.is_some() {
            return Err(self.refuse("this is a share; merge it, and split the whole checkpoint"));
        }
        let places = self.search.places()?;
        let mut open: Vec<_> = (0..places.len()).filter(|&node| places[node].is_open).collect();
        open.sort_by_key(|&node| (places[node].bound, self.search.nodes[node].value.estimate));
        let count = open.len().min(count.into());
        let portion = |first| open.iter().copied().skip(first).step_by(count).collect();
        Ok((places, (0..count).map(portion).collect()))
    }

    /// Takes in what a share of the last round has found. Taking it in twice changes nothing.
    pub(super) fn merge(&mut self, share: Self) -> Result<()> {
        let Some((number, theirs)) = share.header.share.zip(share.header.round.as_ref()) else {
            return Err(share.refuse("this is a whole checkpoint and no share"));
        };
        if self.header.share.is_some() {
            return Err(self.refuse("this is a share; name the whole checkpoint first"));
        }
        let label = &self.label;
        match &mut self.header.round {
            Some(round) if round.number != theirs.number => {
                return Err(share.refuse(format_args!(
                    "the share is of round {}, and {label} is in round {}",
                    theirs.number, round.number
                )));
            }
            Some(round) if (&round.of, round.shares) == (&theirs.of, theirs.shares) => {
                round.merged.insert(number);
            }
            _ => return Err(share.refuse(format_args!("the share was not split from {label}"))),
        }
        self.search.graft(share.search)
    }
}

impl Search {
    /// The search that has only these open nodes.
    fn share(&self, places: &[Place], open: &[usize]) -> Self {
        let (mut is_kept, mut needs_lp) = (vec![false; places.len()], vec![false; places.len()]);
        for &node in open {
            let has_own_lp = self.nodes[node].value.lp.is_some();
            needs_lp[places[node].parent.filter(|_| !has_own_lp).unwrap_or(node)] = true;
            let mut path = std::iter::successors(Some(node), |&node| places[node].parent);
            path.find(|&node| std::mem::replace(&mut is_kept[node], true));
        }
        let (mut cuts, mut numbers, mut nodes) = (Vec::new(), HashMap::new(), Vec::new());
        for index in (0..places.len()).filter(|&at| places[at].parent.is_none_or(|at| is_kept[at]))
        {
            let mut node = Node { elsewhere: true, ..Node::default() };
            if is_kept[index] {
                node = self.nodes[index].value.clone();
                node.lp = node.lp.filter(|_| needs_lp[index]);
            }
            for cut in node.cuts_mut() {
                *cut = *numbers.entry(*cut).or_insert_with(|| {
                    cuts.push(self.cuts[*cut].clone());
                    cuts.len() - 1
                });
            }
            nodes.push(node.into());
        }
        Self {
            folding: self.folding,
            best: self.best.clone(),
            floor: self.floor.clone(),
            chains: self.chains.clone(),
            cuts,
            nodes,
        }
    }

    /// Walks both trees down to where they part, and there keeps the subtree that has come further.
    fn graft(&mut self, mut share: Self) -> Result<()> {
        if share.best.value.cost < self.best.value.cost {
            self.best = share.best.clone();
        }
        if share.floor.value.certificate.bound > self.floor.value.certificate.bound {
            self.floor = share.floor.clone();
        }
        let (our_places, their_places) = (self.places()?, share.places()?);
        self.adopt_cuts(&mut share);
        let mut ours = std::mem::take(&mut self.nodes).into_iter().zip(our_places);
        let mut theirs = share.nodes.into_iter().zip(their_places);
        while let Some((our, their)) = ours.next().zip(theirs.next()) {
            if our.0.value.is_same_fork(&their.0.value) {
                self.nodes.push(unite(our.0, their.0));
                continue;
            }
            let (ours, theirs) = (subtree(our, &mut ours), subtree(their, &mut theirs));
            let further = match theirs.iter().position(|(node, _)| node.value.elsewhere) {
                Some(0) => ours,
                Some(_) => return Err(theirs[0].0.refuse("the share's tree is another one")),
                None if progress(&theirs) < progress(&ours) => ours,
                None => theirs,
            };
            self.nodes.extend(further.into_iter().map(|(node, _)| node));
        }
        Ok(())
    }

    /// Takes over the cuts of a share that are new, and gives its nodes this search's numbers.
    fn adopt_cuts(&mut self, share: &mut Self) {
        let known: HashMap<_, _> = self.cuts.iter().map(|cut| &cut.value).zip(0..).collect();
        let numbers: Vec<_> = share.cuts.iter().map(|cut| known.get(&cut.value).copied()).collect();
        let adopt = |(cut, number): (_, Option<usize>)| {
            number.unwrap_or_else(|| {
                self.cuts.push(cut);
                self.cuts.len() - 1
            })
        };
        let numbers: Vec<_> = share.cuts.drain(..).zip(numbers).map(adopt).collect();
        for cut in share.nodes.iter_mut().flat_map(|node| node.value.cuts_mut()) {
            *cut = numbers[*cut];
        }
    }
}

impl Node {
    /// Whether both are one branching. Two searches may choose the same branch after other duals.
    fn is_same_fork(&self, other: &Self) -> bool {
        fn duals(node: &Node) -> impl Iterator<Item = (bool, &[i128])> {
            node.duals.iter().map(|dual| (dual.reduces, &dual.multipliers.enter[..]))
        }
        self.branch.is_some() && self.branch == other.branch && duals(self).eq(duals(other))
    }
}

/// One fork for the children of both. With a better tour, the same duals may have shown more.
fn unite(mut our: Sourced<Node>, their: Sourced<Node>) -> Sourced<Node> {
    for (dual, other) in our.value.duals.iter_mut().zip(&their.value.duals) {
        if other.bound > dual.bound {
            (dual.bound, our.source) = (other.bound, their.source.clone());
        }
    }
    our.value.lp = our.value.lp.or(their.value.lp);
    our
}

type Placed = (Sourced<Node>, Place);

fn subtree(root: Placed, rest: &mut impl Iterator<Item = Placed>) -> Vec<Placed> {
    let size = root.1.subtree.len();
    std::iter::once(root).chain(rest).take(size).collect()
}

/// The bound of a subtree's open nodes, and then its size.
fn progress(subtree: &[Placed]) -> (Cost, usize) {
    let open = subtree.iter().filter(|(_, place)| place.is_open).map(|(_, place)| place.bound);
    (open.min().unwrap_or(Cost::MAX), subtree.len())
}
