//! The other end of each constant: planar laws on which c is small or c₂ is large.
//!
//! Each law is put in isotropic position and its wedge is integrated, all in interval arithmetic.
//! The method and the symbols are those of `docs/proofs/witnesses.md`.

mod density;

use crate::check::{Check, Theorem, positive};
use crate::interval::{Interval, real};
use density::{Density, Point, Triangle};

/// An isotropic log-concave law and a pair of halfspaces that bound a constant.
#[derive(Debug, Clone, Copy)]
pub struct Witness {
    /// The law's name, such as `worst-c`.
    pub name: &'static str,
    /// The c₁ that a witness for c₂ belongs to. The witness for c has none.
    pub c1: Option<f64>,
    /// The certified bound: c is below it, or c₂(c₁) is above it.
    pub value: f64,
    /// The law, as the text of a density file.
    pub density_file: &'static str,
    /// In isotropic position, v's boundary is the x-axis and u's is the line y = `slope`·x.
    pub slope: f64,
    label: &'static str,
}

/// The witness for Lemma 3.
pub const FOR_C: Witness = Witness {
    name: "worst-c",
    c1: None,
    value: 0.191_605_3,
    density_file: include_str!("../../data/worst-c.json"),
    slope: 1e-6,
    label: "W1",
};

/// The witnesses for Theorem 5, at c₁ = 0.05, 0.01 and 0.001.
pub const FOR_C2: [Witness; 3] = [
    Witness {
        name: "worst-c2-0.05",
        c1: Some(0.05),
        value: 1.956_738,
        density_file: include_str!("../../data/worst-c2-0.05.json"),
        slope: 1e-9,
        label: "W2",
    },
    Witness {
        name: "worst-c2-0.01",
        c1: Some(0.01),
        value: 3.393_302,
        density_file: include_str!("../../data/worst-c2-0.01.json"),
        slope: -1e-9,
        label: "W3",
    },
    Witness {
        name: "worst-c2-0.001",
        c1: Some(0.001),
        value: 5.658_017,
        density_file: include_str!("../../data/worst-c2-0.001.json"),
        slope: -0.061_193_5,
        label: "W4",
    },
];

pub(crate) fn prove() -> Theorem {
    let witnesses = || [FOR_C].into_iter().chain(FOR_C2);
    let bounds: Vec<String> = witnesses().map(Witness::bound).collect();
    let statement = format!(
        "{}, each by one isotropic log-concave D.",
        bounds.join(", ")
    );
    Theorem::new(
        "witnesses",
        statement,
        witnesses().map(Witness::check).collect(),
    )
}

impl Witness {
    fn bound(self) -> String {
        match self.c1 {
            None => format!("c < {}", self.value),
            Some(c1) => format!("c₂({c1}) > {}", self.value),
        }
    }

    /// W1 to W4.
    fn check(self) -> Check {
        let Self { name, value, .. } = self;
        let ratio = |margin| {
            let ratio = Density::read(self.density_file)
                .and_then(|density| ratio(&density, real(self.slope), real(margin)));
            ratio.unwrap_or(Interval::UNDEFINED)
        };
        let (statement, slack) = match self.c1 {
            None => (format!("R(0) < {value} on {name}"), value - ratio(0.0)),
            Some(c1) => (format!("R({value}) > {c1} on {name}"), ratio(value) - c1),
        };
        Check::new(self.label, statement, positive(slack))
    }
}

/// R(`margin`) for the isotropic image of `density`, where u's boundary has the given slope.
fn ratio(density: &Density, slope: Interval, margin: Interval) -> Option<Interval> {
    let support = density.support()?;
    let mass: Interval = support.iter().map(Triangle::mass).sum();
    let expect = |moment: &dyn Fn(&Triangle) -> Interval| {
        support.iter().map(moment).sum::<Interval>() / mass
    };
    let mean: Point = [0, 1].map(|i| expect(&|triangle| triangle.first_moment(i)));
    let covariance = |i, j| expect(&|triangle| triangle.second_moment(i, j)) - mean[i] * mean[j];

    // The isotropic coordinates are y, and what is left of x after its regression on y.
    let shear = covariance(0, 1) / covariance(1, 1);
    let deviation_x = (covariance(0, 0) - shear * covariance(0, 1)).sqrt();
    let deviation_y = covariance(1, 1).sqrt();
    let isotropic_x = |[x, y]: Point| (x - mean[0] - shear * (y - mean[1])) / deviation_x;
    let corners = support.iter().flat_map(|triangle| triangle.corners);
    let reach = corners.fold(margin, |reach, corner| reach.max(isotropic_x(corner).abs()));
    let reach = Interval::exactly(reach.upper() + 1.0);

    // With y in units of the angle the wedge is a wide triangle, however small the angle is.
    let angle_over_slope = slope.atan_ratio();
    let unit_y = slope * angle_over_slope * deviation_y;
    let axes = [[deviation_x, real(0.0)], [shear * unit_y, unit_y]];
    let wedge = [
        [margin * angle_over_slope, margin],
        [reach, margin],
        [reach, reach / angle_over_slope],
    ];
    let stretched = density.in_frame(mean, axes);
    let opposite = wedge.map(|corner| corner.map(|x| -x));
    let halves = [stretched.within(&wedge)?, stretched.within(&opposite)?];
    let inside: Interval = halves.iter().flatten().map(Triangle::mass).sum();
    Some(inside * deviation_x * deviation_y / mass)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Failure;
    use crate::check::assert_sharp;

    #[test]
    fn every_check_passes_and_fails_on_a_constant_that_is_too_good() {
        let moved = |witness: Witness, step: f64| {
            let value = witness.value + step;
            Witness { value, ..witness }.check()
        };
        let mut too_good = vec![moved(FOR_C, -1e-7)];
        too_good.extend(FOR_C2.map(|witness| moved(witness, 1e-6)));
        assert_sharp(&prove(), &too_good);
    }

    fn assert_near(text: &str, slope: f64, margin: f64, exact: f64) {
        let ratio = ratio(&Density::read(text).unwrap(), real(slope), real(margin)).unwrap();
        let error = (ratio - exact).abs();
        assert!(
            error.lower() < 1e-13 && error.upper() < 1e-6,
            "{ratio:?}, {exact}"
        );
    }

    /// In isotropic position this parallelogram is a square of side 2√3.
    #[test]
    fn a_sheared_and_shifted_square_has_the_wedges_of_a_square() {
        let text = r#"{"pieces": [{"slope": [0, 0], "offset": 3}], "walls": [
            {"normal": [0, 1], "bound": 5}, {"normal": [0, -1], "bound": 1},
            {"normal": [1, 2], "bound": 4}, {"normal": [-1, -2], "bound": -3}]}"#;
        for (slope, margin) in [(1e-8, 0.0), (0.2, 0.0), (-0.1, 1.0), (0.05, 1.5_f64)] {
            let (tangent, angle) = (f64::abs(slope), f64::atan(slope).abs());
            let height = 3.0_f64.sqrt() * tangent - margin * angle;
            assert_near(
                text,
                slope,
                margin,
                height * height / tangent / 12.0 / angle,
            );
        }
    }

    /// Laplace × uniform has R(m) = e^(−√2·m)/√24 at small angles.
    #[test]
    fn an_unbounded_law_has_its_closed_form() {
        let text = r#"{"pieces": [{"slope": [2, 0], "offset": 0}, {"slope": [-2, 0], "offset": 1}],
            "walls": [{"normal": [0, 1], "bound": 1}, {"normal": [0, -1], "bound": 2}]}"#;
        for margin in [0.5, 3.0] {
            let exact = (-(2.0_f64.sqrt()) * margin).exp() / 24.0_f64.sqrt();
            assert_near(text, 1e-7, margin, exact);
        }
    }

    #[test]
    fn a_law_without_mass_or_a_broken_file_certifies_nothing() {
        let empty = r#"{"pieces": [{"slope": [0, 0], "offset": 0}], "walls": [
            {"normal": [0, 1], "bound": 1}, {"normal": [0, -1], "bound": -2}]}"#;
        for density_file in [empty, r#"{"pieces": [], "walls": []}"#, "{"] {
            let check = Witness {
                density_file,
                ..FOR_C
            }
            .check();
            assert_eq!(check.failure, Some(Failure::Undefined));
        }
    }
}
