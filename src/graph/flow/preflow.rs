//! Minimum cuts by Goldberg and Tarjan's preflows. Between far nodes, with many thin paths of
//! different lengths, these take far fewer passes over the graph than blocking flows do.

use std::collections::VecDeque;

use super::{Network, SATURATED, UNSEEN};

impl Network {
    /// The weight of the lightest cut between two sets of nodes, and the smallest side of such a
    /// cut that holds `inside`.
    pub(crate) fn far_cut(&mut self, inside: &[usize], outside: &[usize]) -> (f64, Vec<usize>) {
        self.clear();
        let nodes = self.level.len();
        let (mut excess, mut height) = (vec![0.0; nodes], vec![UNSEEN; nodes]);
        for &node in outside {
            for arc in self.arcs_of(node) {
                let (head, amount) = (self.arcs[arc].head as usize, self.arcs[arc].residual);
                if !outside.contains(&head) {
                    excess[head] += amount;
                    self.push(arc, amount);
                }
            }
        }
        loop {
            let side = self.measure_heights(inside, &mut height);
            let waiting =
                side[inside.len()..].iter().rev().filter(|&&node| excess[node] > SATURATED);
            let waiting: VecDeque<_> = waiting.copied().collect();
            if waiting.is_empty() {
                return (inside.iter().map(|&node| excess[node]).sum(), side);
            }
            self.discharge(waiting, &mut excess, &mut height, side.len() / 2 + 1);
        }
    }

    /// The nodes from which flow can reach `inside`, the nearest first. Their heights become those distances.
    fn measure_heights(&self, inside: &[usize], height: &mut [u32]) -> Vec<usize> {
        height.fill(UNSEEN);
        inside.iter().for_each(|&node| height[node] = 0);
        let (mut side, mut next) = (Vec::with_capacity(height.len()), 0);
        side.extend(inside);
        while let Some(&node) = side.get(next) {
            next += 1;
            for arc in &self.arcs[self.arcs_of(node)] {
                let head = arc.head as usize;
                if height[head] == UNSEEN && self.arcs[arc.back as usize].residual > SATURATED {
                    height[head] = height[node] + 1;
                    side.push(head);
                }
            }
        }
        side
    }

    /// Passes excess downhill and lifts the nodes that cannot, until so many `lifts` have made the heights stale.
    fn discharge(
        &mut self,
        mut waiting: VecDeque<usize>,
        excess: &mut [f64],
        height: &mut [u32],
        mut lifts: usize,
    ) {
        while let Some(node) = waiting.pop_front().filter(|_| lifts > 0) {
            let mut lowest = UNSEEN;
            for arc in self.arcs_of(node) {
                let (head, room) = (self.arcs[arc].head as usize, self.arcs[arc].residual);
                if room > SATURATED && height[head] >= height[node] {
                    lowest = lowest.min(height[head]);
                } else if room > SATURATED && excess[node] > SATURATED {
                    let (amount, was_idle) = (room.min(excess[node]), excess[head] <= SATURATED);
                    self.push(arc, amount);
                    (excess[node], excess[head]) = (excess[node] - amount, excess[head] + amount);
                    waiting.extend((was_idle && height[head] > 0).then_some(head));
                }
            }
            if excess[node] > SATURATED {
                (height[node], lifts) = (lowest.saturating_add(1), lifts - 1);
                waiting.extend((lowest != UNSEEN).then_some(node));
            }
        }
    }
}
