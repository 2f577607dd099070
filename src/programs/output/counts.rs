//! Which of the numbers in an output is the count.

use std::collections::BTreeMap;

use super::Amount;
use super::prose::{Label, Mention, Place};
use super::reading::Survey;

/// The places of the numbers that are most likely the count.
pub(super) fn count_places(surveys: &[Survey], amount: Option<Amount>) -> Vec<Place> {
    let mut seen: BTreeMap<&Place, Vec<(&Survey, &Mention)>> = BTreeMap::new();
    for survey in surveys {
        for (place, mention) in &survey.scanned.prose.mentions {
            seen.entry(place).or_default().push((survey, mention));
        }
    }
    let candidates: Vec<_> = seen
        .into_iter()
        .filter_map(|(place, seen)| Some((place, standing(&seen, amount)?)))
        .collect();
    let changing_exists = candidates.iter().any(|(_, standing)| standing.changes);
    // What calls itself a total is judged, even beside a number that is labelled better.
    let rank = |standing: &Standing| {
        (
            standing.label.min(Label::Total),
            standing.changes || !changing_exists || standing.label >= Label::Total,
        )
    };
    let best = candidates.iter().map(|(_, standing)| rank(standing)).max();
    candidates
        .into_iter()
        .filter(|(_, standing)| Some(rank(standing)) == best)
        .map(|(place, _)| place.clone())
        .collect()
}

struct Standing {
    label: Label,
    /// Whether the number differs between sizes.
    changes: bool,
}

/// How well the numbers in one place do as the count. `None` if they are something else.
fn standing(seen: &[(&Survey, &Mention)], amount: Option<Amount>) -> Option<Standing> {
    let label = seen.iter().map(|(_, mention)| mention.label).max()?;
    let all = |test: fn(&Survey, &Mention) -> bool| {
        seen.iter().all(|(survey, mention)| test(survey, mention))
    };
    let comes_last =
        |survey: &Survey, mention: &Mention| mention.placements_before == survey.scanned.placements;
    // A number that comes with each placement is its ordinal, but one more after them all is a total.
    let is_single = seen.iter().all(|(survey, mention)| {
        mention.times == 1
            || comes_last(survey, mention)
                && survey.said.placements.values().any(|placements| mention.times == placements + 1)
    });
    let is_first_ordinal = (amount == Some(Amount::One)
        || all(|survey, mention| {
            mention.placements_before == 0
                && survey.scanned.placements > 0
                && mention.last == Some(1)
        }))
        && all(|_, mention| !mention.says_total && mention.last.is_some_and(|value| value <= 1));
    let is_the_size = label < Label::Total
        && all(|survey, mention| mention.last == Some(survey.size as i128))
        && (seen.len() > 1 || label != Label::Bare);
    let changes = seen.iter().any(|(_, mention)| mention.last != seen[0].1.last);
    // Beside placements, a number that nothing calls a total must at least stand and behave like one.
    let is_beside_the_point = amount.is_some()
        && label < Label::NearSolutions
        && (seen.len() > 1 && !changes && label != Label::Bare
            || label == Label::Unknown
                && (amount == Some(Amount::One)
                    || !seen.iter().all(|(survey, mention)| comes_last(survey, mention))));
    let is_unusable = label == Label::Other || all(|_, mention| mention.last.is_none());
    (is_single && !is_first_ordinal && !is_the_size && !is_beside_the_point && !is_unusable)
        .then_some(Standing { label, changes })
}
