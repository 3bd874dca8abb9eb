//! The grid as a `Problem` whose ports are rotations. It ignores running out of energy, so its
//! cheapest tour bounds the final energy but may lose the game.

use super::legs::{Legs, Node};
use super::states::{ROTATIONS, cell_of};
use super::ways::Ways;
use super::{Torus, beam, nearest};
use crate::games::{Answer, Routing, Score, StateGraph, Travel};
use crate::problem::{Budget, DEPOT, Port, Problem, Site, Stop, Switch, Tour};

impl Routing for Torus {
    fn reduce(&self, budget: &Budget<'_>) -> Option<Problem> {
        let legs = Legs::new(self, budget)?;
        let mut sites = vec![Site::required(ROTATIONS as Port); self.foods.len() + 1];
        sites[DEPOT] = Site::required(1);
        let node = |(stop, port): (Stop, Port)| -> Node {
            stop.checked_sub(1).map_or(legs.start(), |food| ROTATIONS * food + usize::from(port))
        };
        Some(Problem::complete(sites, |from, to| match to {
            (DEPOT, _) => legs.to_goal(node(from)).into(),
            _ => legs.cost(node(from), node(to)),
        }))
    }

    fn expand(&self, tour: &Tour) -> String {
        let mut ways = Ways::new(self, None);
        let mut states = vec![self.start_state()];
        for (_, to, leg) in tour.legs() {
            let food = to.checked_sub(1).map(|food| self.on_food(food, leg.enter.into()));
            let is_there = |state| food.map_or(cell_of(state) == self.goal, |food| state == food);
            ways.extend(&mut states, is_there).expect("every state can be reached");
        }
        self.spell(&states)
    }

    fn order_of(&self, route: &str) -> Vec<Stop> {
        let meals = self.follow(route).meals.into_iter().map(|food| food + 1);
        std::iter::once(DEPOT).chain(meals).collect()
    }

    fn fallback(&self, budget: &Budget<'_>) -> Answer {
        let first = nearest::answer(self, budget);
        match Legs::new(self, budget) {
            Some(legs) => beam::improve(&legs, first, budget),
            None => first,
        }
    }

    fn base_score(&self) -> i64 {
        self.all_energy()
    }

    fn is_losing(&self, score: &Score) -> bool {
        score.value() <= 0
    }

    fn is_exact(&self) -> bool {
        false
    }

    fn state_graph(&self) -> StateGraph<'_> {
        let on_food = |food| (0..ROTATIONS).map(|rotation| self.on_food(food, rotation)).collect();
        let mut ports = vec![vec![self.start_state()]];
        ports.extend((0..self.foods.len()).map(on_food));
        StateGraph {
            states: self.states(),
            moves: Box::new(|from, reach| self.moves(from, reach)),
            prizes: vec![None; ports.len()],
            ports,
            switch: Switch::Forbidden,
            travel: Travel::PathEndingAt(self.goal_states().to_vec()),
        }
    }
}
