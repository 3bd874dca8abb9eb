//! The result in words, game by game: which series did best, and how far each other one is behind.

use super::comparison::{Comparison, Entrant};
use super::maths::{mean, shifted_mean};
use super::measure::{Estimate, Measure};
use super::study::{Case, Study, series_in};
use crate::instance::Sense;
use crate::text::{counted, percent, printable};

/// What there is to say of one game.
#[derive(serde::Serialize)]
pub(super) struct Headline {
    /// Such as `tsplib, 28 instances`.
    pub(super) subject: String,
    /// One for each series, from the best to the worst.
    pub(super) sentences: Vec<String>,
}

pub(super) fn of(study: &Study<'_>, shift: f64) -> Vec<Headline> {
    let headline = |cases: Vec<&Case<'_>>| {
        let entrant = |series: usize| Entrant {
            cases: cases.clone(),
            series,
            name: study.series[series].clone(),
        };
        let mut all: Vec<_> = series_in(&cases).into_iter().map(entrant).collect();
        all.sort_by_cached_key(|entrant| rank(entrant, shift));
        let sentence = |entrant: &Entrant<'_>| {
            let rivalry = against_the_best(&all, entrant, shift).map(|words| format!(" {words}."));
            printable(&format!("{}.{}", achievement(entrant), rivalry.unwrap_or_default()))
        };
        let subject = format!("{}, {}", cases[0].info.game, counted(cases.len(), "instance"));
        Headline { subject: printable(&subject), sentences: all.iter().map(sentence).collect() }
    };
    study.games().into_iter().map(headline).collect()
}

/// The instances that it settled, or none if it is a heuristic: one that more often ends without a
/// proof than with one. Even that settles an instance now and then, such as one with no route.
fn proofs(entrant: &Entrant<'_>) -> usize {
    let settled = entrant.samples().filter(|(_, it)| it.is_settled()).count();
    let unproven = entrant.samples().filter(|(_, it)| it.ends_without_proof()).count();
    if settled < unproven { 0 } else { settled }
}

/// The instances on which its median run has the best score.
fn with_best_score(entrant: &Entrant<'_>) -> usize {
    entrant.samples().filter(|(case, sample)| case.has_best_score(sample.typical())).count()
}

fn excesses(entrant: &Entrant<'_>) -> Vec<f64> {
    entrant.cases.iter().filter_map(|case| case.mean_excess(entrant.series)).collect()
}

/// The best has the most proofs, then the most best scores, the least excess and the least time.
fn rank(entrant: &Entrant<'_>, shift: f64) -> impl Ord + use<> {
    let times = entrant.samples().filter_map(|(_, sample)| sample.charged_seconds());
    // The bits of numbers that are not negative are in the order of those numbers.
    let means = [mean(excesses(entrant)), shifted_mean(times, shift)]
        .map(|mean| mean.unwrap_or(f64::INFINITY).abs().to_bits());
    (std::cmp::Reverse([proofs(entrant), with_best_score(entrant)]), means)
}

/// What it proves, or else how good its routes are.
fn achievement(entrant: &Entrant<'_>) -> String {
    let (name, ran) = (&entrant.name, entrant.samples().count());
    if let count @ 1.. = proofs(entrant) {
        let is_claim = entrant.samples().any(|(_, it)| it.results().any(|it| it.bound_claimed));
        return format!("{name} {} {count} of {ran}", if is_claim { "claims" } else { "proves" });
    }
    let is_known = entrant.samples().all(|(case, _)| case.optimum() == case.best_score);
    let (best, at_most) = if is_known { ("optimum", "") } else { ("best score", "at most ") };
    let found = format!("{name} finds the {best} on {} of {ran}", with_best_score(entrant));
    match Estimate::mean(&excesses(entrant)).filter(|it| it.value > 0.0) {
        Some(excess) => {
            let show = |share: f64| percent(Some(share.max(0.0)));
            let (size, basis) = (show(excess.value), excess.basis(show));
            let is_maximised = entrant.cases[0].info.sense == Sense::Maximise;
            let distance = if is_maximised { "shortfall from" } else { "excess over" };
            format!("{found}. Its mean {distance} the optimum is {at_most}{size} ({basis})")
        }
        None => found,
    }
}

/// A time with a proof and a time without one are not alike. So a series that proves is compared by
/// time with the best of those, and any other by its scores with the best of the others.
fn against_the_best(ranked: &[Entrant<'_>], entrant: &Entrant<'_>, shift: f64) -> Option<String> {
    let proves = |entrant: &Entrant<'_>| proofs(entrant) > 0;
    let best = ranked.iter().find(|other| proves(other) == proves(entrant));
    let best = best.filter(|best| best.series != entrant.series)?;
    let by = if proves(entrant) { Measure::Time } else { Measure::Score };
    let comparison = Comparison::new([entrant, best], by, shift)?;
    let mut words = comparison.verdict();
    for side in [&comparison.old, &comparison.new] {
        if by == Measure::Time && side.unfinished > 0 {
            words += &format!("; {} counts at the limit on {}", side.name, side.unfinished);
        }
    }
    if comparison.has_unequal_results() {
        words += "; their scores or proofs differ too";
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::report::made_up::results;

    fn lines(results: &crate::lab::Results) -> Vec<String> {
        let all = of(&Study::new(results), 1.0).into_iter();
        all.flat_map(|it| [vec![it.subject], it.sentences].concat()).collect()
    }

    #[test]
    fn each_game_has_its_own_winner_with_a_ratio_and_its_interval() {
        let mut results = results(
            "a 1 theirs 5 5 4 claimed\nb 2 theirs 5 5 8 claimed\nc 3 theirs - - 10
             a 1 ours 5 5 1\nb 2 ours 5 5 2\nc 3 ours 5 5 2.5
             t 1 ours 9 9 6\nu 2 ours 9 9 3\nt 1 theirs 9 9 2\nu 2 theirs 9 9 1",
        );
        results.rows[6..].iter_mut().for_each(|run| run.info.game = "tsplib".into());
        let expected = [
            "chemman, 3 instances",
            "ours proves 3 of 3.",
            "theirs claims 2 of 3. ours is 4.00 times as fast as theirs (95% interval 4.00 to 4.00, \
             on 3 instances); theirs counts at the limit on 1.",
            "tsplib, 2 instances",
            "theirs proves 2 of 2.",
            "ours proves 2 of 2. theirs is 3.00 times as fast as ours (95% interval 3.00 to 3.00, \
             on 2 instances).",
        ];
        assert_eq!(lines(&results), expected);
    }

    #[test]
    fn a_quick_heuristic_is_told_by_its_excess_and_never_wins_on_time() {
        let found = lines(&results("a 1 quick 306 - 0.1\na 1 exact 255 255 9"));
        let quick = "quick finds the optimum on 0 of 1. \
            Its mean excess over the optimum is 20.00% (on 1 instance).";
        assert_eq!(found[1..], ["exact proves 1 of 1.", quick]);
    }

    #[test]
    fn heuristics_are_set_against_each_other_even_if_one_settles_an_instance() {
        let found = lines(&results(
            "a 1 exact 5 5 9\nb 2 exact 100 100 9\nc 3 exact 100 100 9
             a 1 m 5 5 1\nb 2 m 110 - 1\nc 3 m 110 - 1\nb 2 n 130 - 1\nc 3 n 130 - 1",
        ));
        assert!(
            found[2].starts_with("m finds the optimum on 1 of 3") && !found[2].contains("time")
        );
        assert!(found[3].contains("of m is 20.00 percentage points below that of n"), "{found:?}");
    }

    #[test]
    fn noise_names_no_winner_and_without_proofs_the_scores_decide() {
        let noisy = lines(&results("a 1 m 5 5 1\nb 2 m 5 5 2\na 1 n 5 5 1.2\nb 2 n 5 5 1.9"));
        assert!(
            noisy[2].contains("No clear difference in time: the ratio of n to m is 1.07"),
            "{noisy:?}"
        );
        let found = lines(&results("a 1 m 110 - 1\nb 2 m 220 - 1\na 1 n 100 - 5\nb 2 n 200 - 5"));
        assert_eq!(found[1], "n finds the best score on 2 of 2.");
        assert!(found[2].contains("of n is 10.00 percentage points below that of m"), "{found:?}");
    }
}
