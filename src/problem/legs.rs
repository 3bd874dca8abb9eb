//! Legs, and the compact table of all those that leave one stop.

use super::{Cost, MAX_COST, Port, Stop};

/// A way from one stop to another: the port it leaves by, the port it enters by, and its cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Leg {
    pub(crate) leave: Port,
    pub(crate) enter: Port,
    cost: i32,
}

impl Leg {
    /// Games refuse an instance whose costs could exceed [`MAX_COST`].
    pub(crate) fn new(leave: Port, enter: Port, cost: Cost) -> Self {
        assert!(cost.abs() <= MAX_COST, "the cost {cost} is beyond the limit");
        Self { leave, enter, cost: cost as i32 }
    }

    #[inline]
    pub(crate) fn cost(self) -> Cost {
        self.cost.into()
    }
}

pub(crate) struct LegsFrom {
    starts: Vec<u32>,
    legs: Vec<Leg>,
    cheapest: Vec<i32>,
}

impl LegsFrom {
    /// Calls `append` for each stop in turn. It appends the legs to that stop, ordered by the
    /// port they leave by and then by the port they enter by.
    pub(crate) fn collect(stops: usize, mut append: impl FnMut(Stop, &mut Vec<Leg>)) -> Self {
        let mut starts = Vec::with_capacity(stops + 1);
        let mut cheapest = Vec::with_capacity(stops);
        let mut legs = Vec::with_capacity(stops);
        for to in 0..stops {
            let start = legs.len();
            starts.push(start as u32);
            append(to, &mut legs);
            cheapest.push(legs[start..].iter().map(|leg| leg.cost).min().unwrap_or(0));
        }
        starts.push(legs.len() as u32);
        legs.shrink_to_fit();
        Self { starts, legs, cheapest }
    }

    #[inline]
    pub(super) fn to(&self, stop: Stop) -> &[Leg] {
        &self.legs[self.starts[stop] as usize..self.starts[stop + 1] as usize]
    }

    #[inline]
    pub(super) fn cheapest(&self, stop: Stop) -> Cost {
        self.cheapest[stop].into()
    }
}
