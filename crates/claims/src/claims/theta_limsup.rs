//! The coefficient that bounds every radius is a supremum. The limit at r → 0 does not.

use isotrope_disagreement::{Geometry, Intervals};
use serde_json::json;

use crate::coefficient::{at_most, singletons};
use crate::plan::{Context, Outcome, Plan};
use crate::wording::short;
use crate::{Case, Claim, ClaimError, Form, Requirement};

pub(super) const CLAIM: Claim = Claim {
    id: "theta-limsup",
    title: "Supremum, not limit",
    statement: "P(DIS(B(h*, r))) ≤ Θ(ε)·r for all r ≥ ε. With the limsup of cap(r) at r → 0 for Θ, this is false.",
    latex: &[
        r"\Theta(\varepsilon) = \sup_{r \ge \varepsilon} \frac{\Pr(\mathrm{DIS}(B(h^*, r)))}{r}",
    ],
    plan,
    findings: |_| Vec::new(),
};

/// An interval of small mass, whose capacity jumps from 4 to one over that mass.
const TARGET: [f64; 2] = [0.7, 0.8];
/// Far below every mass here, where capacity has reached its limit.
const EPSILON: f64 = 1e-9;

fn plan(plan: &mut Plan<'_>) -> Result<(), ClaimError> {
    for law in plan.laws(&[1], &[], [1, 1])? {
        match Intervals::new(&*law) {
            Ok(_) => plan.add(&law, "supremum", supremum),
            Err(error) => plan.skip(&law, error),
        }
    }
    plan.add_built_in(("cube", 1), "erratum", |context| {
        let (intervals, finite) = (Intervals::new(context.law)?, singletons(10)?);
        let limit = intervals.capacity(&TARGET, &[EPSILON])?[0].value;
        let case = at_most(&intervals, &TARGET, EPSILON, limit, json!(TARGET))?;
        let form = Form::erratum("erratum-intervals", "cap ≤ its limit 4, for intervals");
        let on_intervals = form.measured([case]);
        let limit = finite.capacity(&0, &[EPSILON])?[0].value;
        let case = at_most(&finite, &0, EPSILON, limit, json!("empty"))?;
        let form = Form::erratum("erratum-finite", "cap ≤ its limit 0, for a finite class");
        Ok(vec![on_intervals, form.measured([case])])
    })
}

/// Θ comes from the jumps alone, so a fine grid of radii is an independent test of it.
fn supremum(context: &Context<'_>) -> Outcome {
    let class = Intervals::new(context.law)?;
    let theta = class.theta(&TARGET, EPSILON)?.estimate.value;
    let radii: Vec<f64> = (0..=2000)
        .map(|step| EPSILON.powf(f64::from(step) / 2000.0))
        .collect();
    let curve = class.capacity(&TARGET, &radii)?.into_iter().zip(radii);
    let highest = curve.max_by(|a, b| a.0.value.total_cmp(&b.0.value));
    let case = highest.map(|(capacity, radius)| {
        let at = format!("r = {}", short(radius));
        let share = capacity.map(|capacity| capacity / theta);
        let witness = json!({ "target": TARGET, "radius": radius, "theta": theta });
        Case::new(at, share, Requirement::at_most(1.0).attained(), witness)
    });
    let form = Form::proved("proved", "cap/Θ ≤ 1, for intervals");
    Ok(vec![form.measured(case)])
}
