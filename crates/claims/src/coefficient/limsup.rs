//! The coefficient that bounds every radius is a supremum. The limit at r → 0 does not.

use isotrope_disagreement::{FiniteClass, Geometry, GeometryError, Intervals};
use isotrope_numerics::Estimate;
use isotrope_report::significant;

use crate::framework::*;
use crate::measure::coefficient::{at_most, counted_mass, singletons};

pub(crate) const CLAIM: Claim = Claim {
    id: "theta-limsup",
    title: "Supremum, not limit",
    gist: "Θ must be the supremum of cap(r), not its limit at 0",
    statement: "The limit of cap(r) as r → 0 does not bound cap(r) at every r. For the class of intervals, with a target of mass w, the limit is 4 but the supremum Θ is max(4, 1/w).",
    origin: Origin::Project,
    source: "This project's correction to the slides, which define the coefficient as a limit and then use it at every r. The notes use the supremum.",
    terms: "An interval, as a hypothesis, labels the points inside it positive. In the class of singletons, the target labels every point negative, and each other hypothesis labels just one point positive.",
    latex: &[
        r"\Theta(\varepsilon) = \sup_{r \ge \varepsilon} \frac{\Pr(\mathrm{DIS}(B(h^*, r)))}{r}",
    ],
    plan,
    ..Claim::BLANK
};

/// An interval of small mass, whose capacity jumps from 4 to one over that mass.
const TARGET: [f64; 2] = [0.7, 0.8];
/// Far below every mass here, where capacity has reached its limit.
const EPSILON: f64 = 1e-9;

fn plan(plan: &mut Plan<'_>) -> Result<(), ClaimError> {
    for law in plan.laws_with_minimisers(&[], 1)? {
        plan.add(&law, "counted", |context| {
            let theta = Intervals::new(context.law)?.theta(&TARGET, EPSILON)?;
            against_counted_mass(context, theta.estimate.value)
        });
    }
    plan.add_built_in(("cube", 1), "enumerated", |_| {
        let supremum = |class: &FiniteClass, target| Ok(class.theta(&target, EPSILON)?.estimate);
        Ok(vec![enumerated(supremum)?])
    })?;
    plan.add_built_in(("cube", 1), "erratum", |context| {
        let (intervals, finite) = (Intervals::new(context.law)?, singletons(10)?);
        let limit = intervals.capacity(&TARGET, &[EPSILON])?[0].value;
        let mass = significant(intervals.distance(&TARGET, &[TARGET[0]; 2])?.value, 3);
        let at = format!("on [−√3, √3], with the target {TARGET:?} of mass w = {mass}");
        let case = at_most(&intervals, &TARGET, EPSILON, limit, (&at, json!(TARGET)))?;
        let form = Form::erratum(
            "erratum-intervals",
            "For intervals on the line, no cap(r) is above 4, its limit as r → 0.",
        );
        let on_intervals = form.measured([case]);
        let limit = finite.capacity(&0, &[EPSILON])?[0].value;
        let case = at_most(
            &finite,
            &0,
            EPSILON,
            limit,
            ("10 hypotheses, the singletons on 9 points", json!("empty")),
        )?;
        let form = Form::erratum(
            "erratum-finite",
            "For a finite class, no cap(r) is above 0, its limit as r → 0.",
        )
        .at(Site::Own);
        Ok(vec![on_intervals, form.measured([case])])
    })
}

/// `theta` comes from the law's density. The mass w of the target is counted on its draws.
fn against_counted_mass(context: &Context<'_>, theta: f64) -> Outcome {
    let form = Form::sharp("counted", "For intervals with a target of mass w, 1/Θ = min(¼, w). Counting w on random draws gives the value, and the program's own 1/Θ gives what is needed.").of("min(¼, w)");
    let agrees = Requirement::near(theta.recip(), 0.001);
    counted_mass(context, TARGET, |mass| {
        let (at, counted) = (format!("the target {TARGET:?}"), mass.map(|w| w.min(0.25)));
        let witness = json!({ "target": TARGET, "theta": theta });
        form.measured([Case::new(at, counted, agrees, witness)])
    })
}

/// All intervals on n points of equal mass, by brute force. A ball around k points takes in a far point
/// once r = (k + 1)/n, so that is their w.
fn enumerated(
    theta: impl Fn(&FiniteClass, usize) -> Result<Estimate, GeometryError>,
) -> Result<Measured, ClaimError> {
    const POINTS: usize = 30;
    let mut cases = Vec::new();
    for size in [2, 4, 10] {
        let first = (POINTS - size) / 2;
        let others = (0..POINTS).flat_map(|from| (from..POINTS).map(move |to| from..to + 1));
        let intervals = std::iter::once(first..first + size).chain(others);
        let labels = intervals.map(|inside| (0..POINTS).map(|x| inside.contains(&x)).collect());
        let class = FiniteClass::new(labels.collect(), &[1.0; POINTS])?;
        let truth = Requirement::near((POINTS as f64 / (size + 1) as f64).max(4.0), 1e-7);
        let at = format!("k = {size}, n = {POINTS}");
        let witness = json!({ "points": POINTS, "inside": size });
        cases.push(Case::new(at, theta(&class, 0)?, truth, witness));
    }
    let statement = "On n points of equal mass, with a target interval that holds k of them, listing all intervals gives Θ = max(4, n/(k + 1)).";
    Ok(Form::sharp("enumerated", statement)
        .of("Θ")
        .at(Site::Own)
        .measured(cases))
}

#[cfg(test)]
mod tests {
    use isotrope_numerics::Seed;
    use isotrope_sampling::catalogue;

    use super::*;

    #[test]
    fn the_limit_in_place_of_the_supremum_would_be_caught() {
        let (law, settings) = (catalogue::build("cube", 1).unwrap(), Settings::default());
        let context = Context::new(&law, Seed::new(1), &settings);
        let counted = against_counted_mass(&context, 4.0).unwrap();
        assert_eq!(counted[0].verdict(), Some(Verdict::Violated));
        let least_radius = |class: &FiniteClass, target| Ok(class.capacity(&target, &[0.034])?[0]);
        assert_eq!(
            enumerated(least_radius).unwrap().verdict(),
            Some(Verdict::Violated)
        );
    }
}
