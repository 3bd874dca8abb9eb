//! Legs that take a search of a grid to find. Each stop keeps those to its nearest stops. A question
//! that reaches further gets a wider search, whose result is kept for as long as there is room.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Leg, LegSource, Legs, Wanted, least_cost, least_few};
use crate::solver::problem::{Budget, Cost, DEPOT, Port, Stop};

/// The most stops in all wide vicinities together, which then take about 120 MB.
const MAX_KEPT: usize = 5_000_000;
/// Each thread's search takes memory for the whole grid.
const MAX_THREADS: usize = 8;

/// A game's search. Between stops other than the depot, every leg must cost the same backwards.
pub(crate) trait LegSearch: Send + Sync {
    /// The memory of one search, which the next one reuses.
    type Memory: Send;

    fn memory(&self) -> Self::Memory;

    /// Meets the other stops but the depot in order of their cheapest leg, with all the legs to
    /// each, for as long as `meet` returns true.
    fn outward(
        &self,
        memory: &mut Self::Memory,
        from: Stop,
        meet: &mut dyn FnMut(Stop, &[Leg]) -> bool,
    );

    /// The legs from a stop to the depot, which must take no search.
    fn home(&self, from: Stop) -> Legs<'_>;

    /// What no leg between two stops costs less than, whatever lies between them.
    fn floor(&self, from: Stop, to: Stop) -> Cost;
}

/// The legs from one stop to all that are nearer than a radius.
#[derive(Default)]
struct Vicinity {
    /// In rising order.
    stops: Vec<u32>,
    /// Where each one's legs lie in `legs`, and the least of their costs.
    spans: Vec<(u32, u32, i32)>,
    legs: Vec<Leg>,
    radius: Cost,
}

impl Vicinity {
    #[inline]
    fn legs(&self, index: usize) -> &[Leg] {
        &self.legs[self.spans[index].0 as usize..self.spans[index].1 as usize]
    }

    #[inline]
    fn index_of(&self, stop: Stop) -> Option<usize> {
        // To count in a short list takes no branch, and its loads do not wait for each other.
        let index = match self.stops.len() {
            0..=64 => {
                self.stops.iter().map(|&it| u32::from(it < stop as u32)).sum::<u32>() as usize
            }
            _ => self.stops.partition_point(|&it| it < stop as u32),
        };
        (self.stops.get(index) == Some(&(stop as u32))).then_some(index)
    }

    #[inline]
    fn to(&self, stop: Stop) -> Option<&[Leg]> {
        self.index_of(stop).map(|index| self.legs(index))
    }

    fn all(&self) -> impl Iterator<Item = (Stop, &[Leg])> {
        self.stops.iter().enumerate().map(|(index, &stop)| (stop as Stop, self.legs(index)))
    }
}

#[derive(Default)]
struct Wide {
    vicinities: HashMap<Stop, Arc<Vicinity>>,
    kept: usize,
}

pub(crate) struct Searched<S: LegSearch> {
    search: S,
    reverse: fn(Port) -> Port,
    /// The depot's vicinity holds all stops.
    near: Vec<OnceLock<Vicinity>>,
    wide: Mutex<Wide>,
    memories: Mutex<Vec<S::Memory>>,
}

static NOTHING: Vicinity =
    Vicinity { stops: Vec::new(), spans: Vec::new(), legs: Vec::new(), radius: 0 };

fn with<T, R>(shared: &Mutex<T>, work: impl FnOnce(&mut T) -> R) -> R {
    work(&mut shared.lock().unwrap_or_else(PoisonError::into_inner))
}

impl<S: LegSearch> Searched<S> {
    pub(crate) fn new(search: S, stops: usize, reverse: fn(Port) -> Port) -> Self {
        let near = std::iter::repeat_with(OnceLock::new).take(stops).collect();
        Self { search, reverse, near, wide: Mutex::default(), memories: Mutex::default() }
    }

    /// Searches until it has `count` stops and `is_enough` has accepted one, and then takes the ties.
    fn explore(
        &self,
        from: Stop,
        count: usize,
        mut is_enough: impl FnMut(Stop, Cost) -> bool,
    ) -> Vicinity {
        let mut memory = with(&self.memories, Vec::pop).unwrap_or_else(|| self.search.memory());
        let (mut found, mut legs) = (Vec::new(), Vec::new());
        let (mut radius, mut last, mut has_enough) = (Cost::MAX, 0, false);
        self.search.outward(&mut memory, from, &mut |to, new| {
            let cost = least_cost(new);
            if has_enough && found.len() >= count && cost > last {
                radius = cost;
                return false;
            }
            (last, has_enough) = (cost, has_enough || is_enough(to, cost));
            found.push((
                to as u32,
                (legs.len() as u32, (legs.len() + new.len()) as u32, cost as i32),
            ));
            legs.extend(new);
            true
        });
        with(&self.memories, |memories| memories.push(memory));
        found.sort_unstable();
        legs.shrink_to_fit();
        let (stops, spans) = found.into_iter().unzip();
        Vicinity { stops, spans, legs, radius }
    }

    #[inline]
    fn near(&self, from: Stop) -> &Vicinity {
        match self.near[from].get() {
            Some(near) => near,
            None if from == DEPOT => {
                self.near[DEPOT].get_or_init(|| self.explore(DEPOT, 0, |_, _| false))
            }
            None => &NOTHING,
        }
    }

    fn wide(&self, from: Stop) -> Option<Arc<Vicinity>> {
        with(&self.wide, |wide| wide.vicinities.get(&from).cloned())
    }

    /// What `read` makes of the first vicinity that answers it. If none does, a search goes on
    /// until `is_enough`, and a good deal beyond the last one, so that few searches are repeated.
    fn consult<T>(
        &self,
        from: Stop,
        mut read: impl FnMut(&Vicinity) -> Option<T>,
        is_enough: impl FnMut(Stop, Cost) -> bool,
    ) -> T {
        if let Some(answer) = read(self.near(from)) {
            return answer;
        }
        let old = self.wide(from);
        if let Some(answer) = old.as_deref().and_then(&mut read) {
            return answer;
        }
        let known = old.as_deref().unwrap_or(self.near(from)).stops.len();
        let new = Arc::new(self.explore(from, known + known / 2, is_enough));
        with(&self.wide, |wide| {
            if wide.kept > MAX_KEPT {
                *wide = Wide::default();
            }
            wide.kept += new.stops.len();
            wide.kept -=
                wide.vicinities.insert(from, Arc::clone(&new)).map_or(0, |old| old.stops.len());
        });
        read(&new).expect("the search went far enough")
    }

    fn reversed(&self, legs: &[Leg]) -> Legs<'static> {
        if let [leg] = legs {
            return Legs::One(leg.reversed(self.reverse));
        }
        let mut legs: Vec<_> = legs.iter().map(|leg| leg.reversed(self.reverse)).collect();
        legs.sort_unstable_by_key(|leg| (leg.leave, leg.enter));
        Legs::Found(legs)
    }
}

impl<S: LegSearch> LegSource for Searched<S> {
    fn between(&self, from: Stop, to: Stop) -> Legs<'_> {
        if to == DEPOT {
            self.search.home(from)
        } else if from == to {
            Legs::Stored(&[])
        } else if let Some(legs) = self.near(from).to(to) {
            Legs::Stored(legs)
        } else if let Some(back) = self.near(to).to(from) {
            self.reversed(back)
        } else if let Some(back) = self.wide(to).as_deref().and_then(|wide| wide.to(from)) {
            self.reversed(back)
        } else {
            Legs::Found(self.consult(
                from,
                |known| known.to(to).map(<[Leg]>::to_vec),
                |stop, _| stop == to,
            ))
        }
    }

    fn at_hand(&self, from: Stop, to: Stop) -> Result<Cost, Cost> {
        if to == DEPOT {
            return Ok(least_cost(&self.search.home(from)));
        }
        let (there, back, floor) = (self.near(from), self.near(to), self.search.floor(from, to));
        // The wider vicinity holds the pair if the other one does.
        let (wider, other) =
            if there.radius >= back.radius || from == DEPOT { (there, to) } else { (back, from) };
        let index = if floor < wider.radius { wider.index_of(other) } else { None };
        index.map(|index| wider.spans[index].2.into()).ok_or(floor.max(wider.radius))
    }

    fn nearest(&self, from: Stop, count: usize, wanted: Wanted<'_>) -> Vec<(Cost, Stop)> {
        let read = |known: &Vicinity| {
            let stops = known.all().map(|(to, legs)| (least_cost(legs), to));
            let stops: Vec<_> = stops.filter(|&(cost, to)| wanted(to, cost)).collect();
            (stops.len() >= count || known.radius == Cost::MAX).then(|| least_few(stops, count))
        };
        let mut met = 0;
        self.consult(from, read, |to, cost| {
            met += usize::from(wanted(to, cost));
            met >= count
        })
    }

    fn within(&self, from: Stop, radius: Cost, meet: &mut dyn FnMut(Stop, &[Leg])) {
        let read = |known: &Vicinity| {
            let near = known.all().filter(|(_, legs)| least_cost(legs) <= radius);
            (radius < known.radius || known.radius == Cost::MAX)
                .then(|| near.for_each(|(to, legs)| meet(to, legs)))
        };
        self.consult(from, read, |_, cost| cost >= radius);
    }

    fn prefetch(&self, count: usize, budget: &Budget<'_>) -> Option<()> {
        // The depot comes last, because its search is the one that takes long.
        let fetch = |(): &mut (), index: usize| match (index + 1) % self.near.len() {
            DEPOT => _ = self.near(DEPOT),
            from => _ = self.near[from].set(self.explore(from, count, |_, _| true)),
        };
        let budget = Budget { threads: budget.threads.min(MAX_THREADS), ..budget.clone() };
        budget.map(self.near.len(), || (), fetch).map(drop)
    }
}
