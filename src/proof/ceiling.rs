//! From a bound to the claim that there is no tour: the bound is more than any tour could cost.

use super::legs::{Legs, MAX_REACH};
use super::rules::{Checked, ensure};
use crate::solver::problem::Cost;

/// At each stop a tour pays at most its prize, or a switch and the dearest leg from it.
pub(super) fn check_no_tour_reaches(legs: &Legs<'_>, bound: Cost) -> Checked<()> {
    let stops = &legs.stops;
    let switch = stops.switch.price();
    let mut dearest: Vec<_> = stops.prizes.iter().map(|prize| prize.unwrap_or(0).max(0)).collect();
    let mut total: Cost = dearest.iter().sum();
    let check = |total| {
        ensure(total < bound, || {
            format!("a tour could cost {bound}, so that bound does not show that there is none")
        })
    };
    check(total)?;
    legs.scan(&vec![MAX_REACH; stops.count()], Some, |leg| {
        let most = &mut dearest[stops.of_end[leg.ends[0] as usize]];
        let rise = (leg.cost + switch - *most).max(0);
        (*most, total) = (*most + rise, total + rise);
        check(total)
    })
}
