//! Two series on the instances that both ran. The fields are the keys of `compare --json`.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::maths::{Wilcoxon, shifted_mean};
use super::measure::{Estimate, Measure, figure};
use super::sample::{LEAST_SECONDS, Sample};
use super::study::{Case, brief, samples_of};
use crate::instance::Score;

/// One series on instances of one game, under the name that the comparison gives it.
pub(super) struct Entrant<'a> {
    pub(super) cases: Vec<&'a Case<'a>>,
    pub(super) series: usize,
    pub(super) name: String,
}

/// One series on one instance.
type Entry<'a> = (&'a Case<'a>, &'a Sample<'a>);

#[derive(Serialize)]
pub(super) struct Comparison {
    game: String,
    pub(super) by: Measure,
    pub(super) old: Totals,
    pub(super) new: Totals,
    /// The geometric mean of old over new, or for a percentage the mean of old less new.
    pub(super) gain: Estimate,
    /// The gain in time, whatever the measure.
    speed_ratio: Estimate,
    /// The same, on the instances that both finished.
    pub(super) finished_speed_ratio: Option<Estimate>,
    /// The instances on which the new series is better in the measure.
    pub(super) wins: usize,
    pub(super) losses: usize,
    pub(super) ties: usize,
    /// On the differences, or on the logarithms of the ratios.
    pub(super) wilcoxon: Option<Wilcoxon>,
    pub(super) shift: f64,
    pub(super) instances: Vec<Pair>,
}

#[derive(Serialize)]
pub(super) struct Totals {
    pub(super) name: String,
    pub(super) shifted_mean_seconds: f64,
    pub(super) settled: usize,
    pub(super) unfinished: usize,
    /// The instances on which its score is the better one.
    pub(super) better_scores: usize,
    /// Its instances that are left out, because the other did not run them or one lacks the measure.
    pub(super) unpaired: usize,
}

#[derive(Serialize)]
pub(super) struct Pair {
    pub(super) instance: String,
    pub(super) old: Outcome,
    pub(super) new: Outcome,
    pub(super) gain: f64,
    speed_ratio: f64,
}

#[derive(Serialize)]
pub(super) struct Outcome {
    /// In the measure.
    pub(super) value: f64,
    seconds: f64,
    pub(super) finished: bool,
    pub(super) timed_out: bool,
    settled: bool,
    /// Of a score in parts, the first.
    score: Option<i64>,
    #[serde(skip)]
    pub(super) score_text: Option<String>,
    has_better_score: bool,
}

impl<'a> Entrant<'a> {
    pub(super) fn samples(&self) -> impl Iterator<Item = Entry<'a>> {
        samples_of(&self.cases, self.series)
    }

    /// The instances that it ran and did not refuse. Those with the same content count once.
    fn entries(&self) -> Vec<Entry<'_>> {
        let mut seen = HashSet::new();
        self.samples()
            .filter(|(case, it)| it.charged_seconds().is_some() && seen.insert(&case.info.hash))
            .collect()
    }
}

impl Comparison {
    /// `None` if there is no instance on which both have the measure.
    pub(super) fn new([old, new]: [&Entrant<'_>; 2], by: Measure, shift: f64) -> Option<Self> {
        let (olds, news) = (old.entries(), new.entries());
        let by_hash: HashMap<_, _> = news.iter().map(|&it| (&it.0.info.hash, it)).collect();
        let pair = |&old: &Entry<'_>| Pair::new(old, *by_hash.get(&old.0.info.hash)?, by);
        let instances: Vec<_> = olds.iter().filter_map(pair).collect();
        let totals = |entrant: &Entrant<'_>, ran: usize, side: fn(&Pair) -> &Outcome| {
            let outcomes = || instances.iter().map(side);
            let count = |test: fn(&Outcome) -> bool| outcomes().filter(|it| test(it)).count();
            Some(Totals {
                name: entrant.name.clone(),
                shifted_mean_seconds: shifted_mean(outcomes().map(|it| it.seconds), shift)?,
                settled: count(|it| it.settled),
                unfinished: count(|it| !it.finished),
                better_scores: count(|it| it.has_better_score),
                unpaired: ran - instances.len(),
            })
        };
        let speed_ratio = |counts: fn(&Pair) -> bool| {
            let logs = instances.iter().filter(|it| counts(it)).map(|it| it.speed_ratio.ln());
            Estimate::ratio(&Vec::from_iter(logs))
        };
        let difference = |pair: &Pair| if by.is_ratio() { pair.gain.ln() } else { pair.gain };
        let differences: Vec<_> = instances.iter().map(difference).collect();
        let count = |test: fn(f64) -> bool| differences.iter().filter(|&&it| test(it)).count();
        let estimate = if by.is_ratio() { Estimate::ratio } else { Estimate::mean };
        Some(Self {
            game: olds.first()?.0.info.game.clone(),
            by,
            old: totals(old, olds.len(), |pair| &pair.old)?,
            new: totals(new, news.len(), |pair| &pair.new)?,
            gain: estimate(&differences)?,
            speed_ratio: speed_ratio(|_| true)?,
            finished_speed_ratio: speed_ratio(Pair::is_finished),
            wins: count(|it| it > 0.0),
            losses: count(|it| it < 0.0),
            ties: count(|it| it == 0.0),
            wilcoxon: Wilcoxon::of(&differences),
            shift,
            instances,
        })
    }

    /// Whether their results differ on an instance that both finished, so that the work that they
    /// took is not the whole story.
    pub(super) fn has_unequal_results(&self) -> bool {
        let differs = |Pair { old, new, .. }: &Pair| {
            old.settled != new.settled || old.has_better_score || new.has_better_score
        };
        self.by.is_ratio() && self.instances.iter().filter(|it| it.is_finished()).any(differs)
    }

    /// Says how many instances have no pair, if any.
    pub(super) fn omissions(&self) -> Option<String> {
        let [old, new] = [&self.old, &self.new].map(|it| format!("{} of {}", it.unpaired, it.name));
        let quantity = self.by.quantity().0;
        (self.old.unpaired + self.new.unpaired > 0).then(|| {
            format!("Instances left out, as one side has no {quantity} for them: {old}, and {new}")
        })
    }

    /// The game and the verdict.
    pub(super) fn title(&self) -> String {
        format!("{}: {}", self.game, self.verdict())
    }

    /// One sentence without its full stop, which names a winner only if the interval does.
    pub(super) fn verdict(&self) -> String {
        let (old, new, by) = (&self.old.name, &self.new.name, self.by);
        let (quantity, even) = (by.quantity().0, if by.is_ratio() { 1.0 } else { 0.0 });
        let is_gain = self.gain.interval.is_some_and(|[low, _]| low > even);
        let is_loss = self.gain.interval.is_some_and(|[_, high]| high < even);
        let reverse = |gain: f64| if by.is_ratio() { gain.recip() } else { -gain };
        let shown = self.gain.map(|gain| if is_loss { reverse(gain) } else { gain });
        let (size, basis) = (figure(shown.value), shown.basis(figure));
        let (winner, loser) = if is_loss { (old, new) } else { (new, old) };
        let words = match by {
            _ if !is_gain && !is_loss => {
                let figure = if by.is_ratio() {
                    format!("the ratio of {old} to {new} is {size}")
                } else {
                    format!("{old} less {new} is {size} percentage points")
                };
                let doubt = if shown.count > 1 { "No clear" } else { "Too little to show a" };
                format!("{doubt} difference in {quantity}: {figure}")
            }
            Measure::Time if is_gain => format!("{new} is {size} times as fast as {old}"),
            Measure::Time => format!("{new} takes {size} times as long as {old}"),
            Measure::Nodes | Measure::Iterations => {
                format!("{loser} takes {size} times as many {quantity} as {winner}")
            }
            Measure::RootGap | Measure::Score => format!(
                "The {quantity} of {winner} is {size} percentage points below that of {loser}"
            ),
        };
        format!("{words} ({basis})")
    }
}

impl Pair {
    fn new((case, old): Entry<'_>, (twin, new): Entry<'_>, by: Measure) -> Option<Self> {
        let sense = case.info.sense;
        let bests = case.best_score.into_iter().chain(twin.best_score);
        let best = bests.reduce(|a, b| if sense.prefers(b, a) { b } else { a });
        let best =
            best.filter(|_| case.info.scale.unwrap_or(1.0) == twin.info.scale.unwrap_or(1.0));
        // Of a run that did not finish, all that is known is that it needs more than its limit.
        // So the other is not charged more than that.
        let unfinished = [old, new].into_iter().filter(|sample| !sample.is_finished());
        let cap = unfinished.map(|it| it.typical().limits.seconds).fold(f64::INFINITY, f64::min);
        let outcome = |own: &Sample<'_>, other: &Sample<'_>| {
            let [score, rival] = [own, other].map(|it| it.typical().result.score.as_ref());
            let beats = |score| rival.is_none_or(|rival| sense.prefers(score, rival));
            let seconds = own.charged_seconds()?.min(cap).max(LEAST_SECONDS);
            Some(Outcome {
                value: by.of(own, seconds, best)?,
                seconds,
                finished: own.is_finished(),
                timed_out: own.timed_out(),
                settled: own.is_settled(),
                score: score.map(Score::value),
                score_text: score.map(brief),
                has_better_score: score.is_some_and(beats),
            })
        };
        let (old, new) = (outcome(old, new)?, outcome(new, old)?);
        Some(Self {
            instance: case.label.clone(),
            gain: if by.is_ratio() { old.value / new.value } else { old.value - new.value },
            speed_ratio: old.seconds / new.seconds,
            old,
            new,
        })
    }

    pub(super) fn is_finished(&self) -> bool {
        self.old.finished && self.new.finished
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::report::made_up::results;
    use crate::lab::report::study::Study;

    /// The second series is twice as fast, by the same search. It has weaker roots, and stops on `c`.
    const ROWS: &str = "
        a 1 old 100 100 2 nodes=4 lp_iterations=300 root_bound=99
        b 2 old 200 200 4 nodes=8 lp_iterations=900 root_bound=198
        c 3 old 400 400 9 nodes=9 lp_iterations=900 root_bound=396
        a 1 new 100 100 1 nodes=4 lp_iterations=100 root_bound=97
        b 2 new 200 200 2 nodes=8 lp_iterations=300 root_bound=194
        c 3 new 412 390 10 nodes=1 lp_iterations=1 root_bound=388";

    fn compared(by: Measure) -> Comparison {
        let results = results(ROWS);
        let study = Study::new(&results);
        let entrant = |series: usize| Entrant {
            cases: study.attempted(),
            series,
            name: study.series[series].clone(),
        };
        Comparison::new([&entrant(0), &entrant(1)], by, 1.0).unwrap()
    }

    #[test]
    fn counts_are_compared_by_their_ratio_where_both_finished() {
        let nodes = compared(Measure::Nodes);
        assert_eq!((nodes.gain.value, nodes.ties, nodes.old.unpaired), (1.0, 2, 1));
        assert!(nodes.verdict().starts_with("No clear difference in nodes"));
        assert!(nodes.omissions().unwrap().contains("1 of old, and 1 of new"));
        let verdict = compared(Measure::Iterations).verdict();
        assert!(verdict.starts_with("old takes 3.00 times as many iterations as new"), "{verdict}");
    }

    #[test]
    fn percentages_are_compared_by_their_difference() {
        let verdict = compared(Measure::RootGap).verdict();
        let expected = "The root gap of old is 2.00 percentage points below that of new \
            (95% interval 2.00 to 2.00, on 3 instances)";
        assert_eq!(verdict, expected);
        let score = compared(Measure::Score);
        assert_eq!((score.gain.value, score.losses, score.ties), (-1.0, 1, 2));
    }
}
