//! Where an end lies in the sets of one row, packed in a word.

use std::ops::BitOr;

/// From the top: a bit for the row's set or handle, a byte for the end's fee, a bit for each
/// domino whose first half holds the end, and one for each domino that does. In a star the low
/// bytes are instead the end's level, its tooth counted from 1, and that tooth's weight. In a general
/// row the two halves of the word are the end's classes, and in a local cut it is the end's node.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::solver) struct Mark(u64);

const SET: u32 = 63;
const FEE: u32 = 55;
const HALVES: u32 = Mark::MAX_DOMINOES as u32;
const DOMINOES: u64 = (1 << HALVES) - 1;

impl Mark {
    pub(in crate::solver) const MAX_DOMINOES: usize = 27;
    /// An end that the row does not mention.
    pub(in crate::solver) const NONE: Self = Self(0);
    pub(in crate::solver) const IN_SET: Self = Self(1 << SET);

    pub(in crate::solver) fn in_domino(domino: usize, half: usize) -> Self {
        Self((1 | u64::from(half == 0) << HALVES) << domino)
    }

    pub(in crate::solver) fn at_level(level: u8) -> Self {
        Self(level.into())
    }

    pub(in crate::solver) fn in_tooth(tooth: usize, weight: u8) -> Self {
        Self((tooth as u64 + 1) << 8 | u64::from(weight) << 16)
    }

    #[inline]
    pub(in crate::solver) fn level(self) -> u8 {
        self.0 as u8
    }

    #[inline]
    pub(in crate::solver) fn tooth(self) -> Option<u8> {
        ((self.0 >> 8) as u8).checked_sub(1)
    }

    /// The handles of a star that an edge between the two ends crosses, and the weights of the teeth.
    #[inline]
    pub(in crate::solver) fn star_crossings(self, other: Self) -> i32 {
        let weights =
            if self.tooth() == other.tooth() { 0 } else { (self.0 >> 16) + (other.0 >> 16) };
        i32::from(self.level().abs_diff(other.level())) + weights as i32
    }

    pub(super) fn in_node(node: usize) -> Self {
        Self(node as u64)
    }

    #[inline]
    pub(in crate::solver) fn node(self) -> usize {
        self.0 as usize
    }

    pub(super) fn in_classes([leaves, enters]: [u32; 2]) -> Self {
        Self(u64::from(leaves) << 32 | u64::from(enters))
    }

    pub(super) fn classes(self) -> [usize; 2] {
        [(self.0 >> 32) as usize, self.0 as u32 as usize]
    }

    pub(in crate::solver) fn with_fee(fee: i32) -> Self {
        Self(u64::from(fee as u8) << FEE)
    }

    #[inline]
    pub(in crate::solver) fn is_in_set(self) -> bool {
        self.0 >> SET == 1
    }

    /// The same mark on the other side of the set.
    pub(in crate::solver) fn flipped(self) -> Self {
        Self(self.0 ^ Self::IN_SET.0)
    }

    #[inline]
    pub(in crate::solver) fn fee(self) -> i32 {
        ((self.0 >> FEE) as i8).into()
    }

    /// The dominoes that hold the end, each with the half that does.
    pub(in crate::solver) fn halves(self) -> impl Iterator<Item = (usize, usize)> {
        let rest = std::iter::successors(Some(self.0 & DOMINOES), |bits| {
            Some(bits & bits.wrapping_sub(1))
        });
        rest.take_while(|&bits| bits != 0).map(move |bits| {
            let domino = bits.trailing_zeros();
            (domino as usize, usize::from(self.0 >> domino >> HALVES & 1 == 0))
        })
    }

    /// 1 if an edge between the two ends crosses the set, and else 0.
    #[inline]
    pub(in crate::solver) fn crosses(self, other: Self) -> i32 {
        ((self.0 ^ other.0) >> SET) as i32
    }

    /// Whether the two ends lie alike in every domino.
    #[inline]
    pub(in crate::solver) fn shares_halves(self, other: Self) -> bool {
        (self.0 ^ other.0) << (64 - FEE) == 0
    }

    /// How many dominoes an edge between the two ends leaves or enters.
    #[inline]
    pub(in crate::solver) fn borders(self, other: Self) -> i32 {
        ((self.0 ^ other.0) & DOMINOES).count_ones() as i32
    }

    /// In how many dominoes an edge between the two ends goes from one half to the other.
    #[inline]
    pub(in crate::solver) fn middles(self, other: Self) -> i32 {
        (self.0 & other.0 & DOMINOES & ((self.0 ^ other.0) >> HALVES)).count_ones() as i32
    }

    pub(in crate::solver) fn bits(self) -> u64 {
        self.0
    }
}

impl BitOr for Mark {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
