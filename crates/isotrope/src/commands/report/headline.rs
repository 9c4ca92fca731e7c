//! The constants of a run: what is proved, what is witnessed, and what is conjectured.

use isotrope_claims::{Check, Kind, Run};
use isotrope_disagreement::constants::Witnessed;
use isotrope_numerics::{Estimate, Method};
use isotrope_report::{Block, Table, rounded_down, rounded_up, significant};

use super::capacity::highest;
use super::wedges::tested;
use crate::wording;

const KEY: &str = "Proved: what the proof yields. Witnessed: the extreme that this run found, on the isotropic log-concave laws that it checked; a worse case may exist. Conjectured: no proof and no counterexample is known.";
const SAMPLED: &str = " A sampled value is the extreme of many, so it leans outwards. The intervals of all checks hold together, so the bound to quote is the end of its interval.";

/// The table and its key, or nothing if the run measured no constant.
pub(super) fn constants(run: &Run, c2: &[Witnessed]) -> Vec<Block> {
    let of = |claim: &str| -> Vec<&Check> {
        let is_own =
            |check: &&Check| check.claim == claim && check.assumptions_met && check.form.searched;
        run.checks.iter().filter(is_own).collect()
    };
    let rows: Vec<Row> = (c_row(&of("lemma-3")).into_iter())
        .chain(c2_rows(&of("theorem-5"), c2))
        .chain(capacity_row(of("theorem-4")))
        .collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let is_sampled = rows.iter().any(|row| row.is_sampled);
    let key = KEY.to_owned() + if is_sampled { SAMPLED } else { "" };
    let mut table = Table::new(["Constant", "Proved", "Witnessed", "Conjectured"]);
    rows.into_iter().for_each(|row| table.push(row.cells));
    vec![Block::Table(table), Block::Note(key)]
}

struct Row {
    cells: [String; 4],
    is_sampled: bool,
}

/// A row with the `bound` of a proved check and of a conjectured one, where the run has them. The
/// `score` of a witness bounds the constant from the other side, which `relation` names.
fn row(
    name: &str,
    checks: &[&Check],
    bound: impl Fn(&Check) -> Option<String>,
    relation: char,
    score: Option<Estimate>,
) -> Row {
    let first =
        |is_wanted: fn(&&Check) -> bool| checks.iter().copied().filter(is_wanted).find_map(&bound);
    let is_sampled = score.is_some_and(|score| score.method == Method::MonteCarlo);
    let witnessed = score.map(|score| match relation {
        _ if is_sampled => wording::value(&score),
        '≤' => rounded_up(score.upper, 7),
        _ => rounded_down(score.lower, 7),
    });
    let cells = [
        Some(name.to_owned()),
        first(|check| check.form.kind == Kind::Proved),
        witnessed.map(|value| format!("{relation} {value}")),
        first(|check| check.form.conjectured),
    ];
    let cells = cells.map(|cell| cell.unwrap_or("not in this run".to_owned()));
    Row { cells, is_sampled }
}

fn by_value(a: &Estimate, b: &Estimate) -> std::cmp::Ordering {
    a.value.total_cmp(&b.value)
}

fn c_row(checks: &[&Check]) -> Option<Row> {
    let scores = checks.iter().map(|check| check.tightest.estimate);
    let least = scores.min_by(by_value)?;
    let bound = |check: &Check| {
        let c = check.tightest.requirement.at_least?;
        Some(format!("≥ {}", rounded_down(c, 3)))
    };
    Some(row("c, of Lemma 3", checks, bound, '≤', Some(least)))
}

fn c2_rows(checks: &[&Check], found: &[Witnessed]) -> Vec<Row> {
    let pairs = checks.iter().copied().filter_map(tested);
    let mut values: Vec<f64> = pairs.map(|(c1, _)| c1).collect();
    values.sort_by(|a, b| b.total_cmp(a));
    values.dedup();
    let at = |c1: f64| {
        let own = found.iter().filter(|found| found.c1 == Some(c1));
        let greatest = own.map(|found| found.estimate).max_by(by_value);
        let bound = |check: &Check| {
            let (_, c2) = tested(check).filter(|tested| tested.0 == c1)?;
            Some(format!("≤ {}", rounded_up(c2, 3)))
        };
        let name = format!("c₂ at c₁ = {}, of Theorem 5", significant(c1, 6));
        row(&name, checks, bound, '≥', greatest)
    };
    values.into_iter().map(at).collect()
}

/// The proved bound depends on r and d, so this row gives each form's own statement.
fn capacity_row(mut checks: Vec<&Check>) -> Option<Row> {
    checks.retain(|check| check.witness["radius"].is_number());
    let greatest = highest(&checks)?.estimate;
    let bound = |check: &Check| Some(check.form.statement.clone());
    let name = "cap(r)/√d, of Theorem 4";
    Some(row(name, &checks, bound, '≥', Some(greatest)))
}
