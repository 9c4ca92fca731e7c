//! Gauss–Jordan elimination that knows its errors, and the Farkas certificates that it checks.

use isotrope_numerics::simd;
use nalgebra::{DMatrix, DVector};

use super::row::{CLEARANCE, Row, combination};

/// Rows are taken in passes, by the share of them that is new, so that a row that nearly repeats
/// others is a pivot only if no better one is. Only accuracy depends on these.
const PASSES: [f64; 5] = [0.2, 1e-2, 1e-5, 1e-9, 0.0];

/// Each round of iterative refinement gains two digits at the least clearance, and usually 16.
const MAX_REFINEMENTS: usize = 8;

/// Independent rows that are zero. Each is solved for one coordinate, and the others are free.
///
/// Let E be the identity matrix with each equation in the row of its coordinate. Then any row r is
/// u·E for u = r·E⁻¹, which holds the multiples of the equations and what is left on the free coordinates.
#[derive(Clone)]
pub(super) struct Equations {
    width: usize,
    solved: Vec<Equation>,
}

#[derive(Clone)]
struct Equation {
    column: usize,
    row: Row,
    /// Row `column` of E⁻¹.
    inverse: Vec<f64>,
    /// The room that its certificate leaves it, as an error of each entry.
    room: Vec<f64>,
}

/// What became of a row that was offered to [`Equations::extend`].
enum Fate {
    /// It was solved for this coordinate.
    Pivot(usize),
    /// It is this combination of the equations, to within rounding.
    Dependent(Row),
    /// It is neither clear of their span nor within its error of it.
    Undecided,
}

/// A row that may be an equation, and its weight in a combination that may show so.
pub(super) struct Suspect {
    pub index: usize,
    pub row: Row,
    pub weight: f64,
}

impl Equations {
    /// None yet, on `width` coordinates, of which the first is τ.
    pub fn new(width: usize) -> Self {
        let solved = Vec::new();
        Self { width, solved }
    }

    /// The one equation τ = 0.
    pub fn at_infinity(width: usize) -> Self {
        let (mut equations, tau) = (Self::new(width), Row::unit(width, 0));
        equations.solve(&tau, &tau.values, 0);
        equations
    }

    /// The coordinates that no equation was solved for.
    pub fn free(&self) -> Vec<usize> {
        let is_free = |&column: &usize| self.solved.iter().all(|own| own.column != column);
        (0..self.width).filter(is_free).collect()
    }

    /// The matrix that gives all coordinates from the free ones.
    pub fn basis(&self) -> DMatrix<f64> {
        let free = self.free();
        let row = |axis| self.express(&Row::unit(self.width, axis)).select(&free);
        let entries = (0..self.width).flat_map(|axis| row(axis).values);
        DMatrix::from_row_iterator(self.width, free.len(), entries)
    }

    /// u = `row`·E⁻¹, with the errors that it inherits from the row and from the equations. An
    /// entry that is within its error of zero is zero.
    pub fn express(&self, row: &Row) -> Row {
        let mut values = self.times_inverse(&row.values, |x| x);
        let (mut residual, mut change) = (Vec::new(), Vec::new());
        for round in 0..MAX_REFINEMENTS {
            let (free, multiples) = self.split(&values);
            let equations = self.solved.iter().zip(multiples);
            let terms = equations.map(|(own, multiple)| (-multiple, &own.row.values[..]));
            let next = combination(row.values.clone(), terms.chain([(-1.0, &free[..])]));
            let has_fallen = |(now, before): (&f64, &f64)| now.abs() < 0.01 * before.abs();
            let is_converging = round == 0 || next.iter().zip(&residual).any(has_fallen);
            residual = next;
            change = self.times_inverse(&residual, |x| x);
            simd::update(&mut values, &change, |value, change| value + change);
            if !is_converging {
                break;
            }
        }
        // What the refinement leaves counts as an error too, for E⁻¹ has noise in place of zeros.
        let mut squares = row.errors.clone();
        simd::update(&mut squares, &residual, |error, residual| {
            error * error + 16.0 * residual * residual
        });
        for own in &self.solved {
            add(&mut squares, values[own.column], &own.row.errors, |x| x * x);
        }
        simd::map(&mut squares, f64::sqrt);
        let mut errors = self.times_inverse(&squares, |x| x * x);
        simd::update(&mut errors, &change, |square, change| {
            square.sqrt() + 2.0 * change.abs()
        });
        simd::update(&mut values, &errors, |value, error| {
            let is_zero = value.abs() <= error && error.is_finite();
            if is_zero { 0.0 } else { value }
        });
        Row { values, errors }
    }

    /// `vector` on the free coordinates alone, and its entry for each equation.
    fn split(&self, vector: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut free = vector.to_vec();
        let take = |own: &Equation| std::mem::take(&mut free[own.column]);
        let taken = self.solved.iter().map(take).collect();
        (free, taken)
    }

    /// `vector`·E⁻¹, with `map` applied to each product.
    fn times_inverse(&self, vector: &[f64], map: impl Fn(f64) -> f64 + Copy) -> Vec<f64> {
        let (mut sum, weights) = self.split(vector);
        simd::map(&mut sum, map);
        for (own, weight) in self.solved.iter().zip(weights) {
            add(&mut sum, weight, &own.inverse, map);
        }
        sum
    }

    /// Each row is solved for its largest term, and for τ only if nothing else is left of it.
    fn extend(&mut self, rows: &[&Row], extents: &DVector<f64>) -> Vec<Fate> {
        let mut fates = Vec::from_iter(rows.iter().map(|_| Fate::Undecided));
        let term = |values: &[f64], column: usize| match column {
            0 => 0.0,
            _ => values[column].abs() * extents[column],
        };
        let mut free = self.free();
        for least in PASSES {
            for (&row, fate) in rows.iter().zip(&mut fates) {
                if !matches!(fate, Fate::Undecided) {
                    continue;
                }
                let parts = self.express(row);
                let Row { values, errors } = &parts;
                let terms = (0..self.width).map(|column| term(&row.values, column));
                let least = least * terms.fold(0.0, f64::max);
                let pivot = (free.iter().copied())
                    .filter(|&column| values[column].abs() > CLEARANCE * errors[column])
                    .filter(|&column| column > 0 || free[1..].iter().all(|&at| values[at] == 0.0))
                    .max_by(|&a, &b| term(values, a).total_cmp(&term(values, b)));
                if let Some(column) = pivot.filter(|&column| term(values, column) >= least) {
                    self.solve(row, values, column);
                    free.retain(|&other| other != column);
                    *fate = Fate::Pivot(column);
                } else if free.iter().all(|&column| values[column] == 0.0) {
                    *fate = Fate::Dependent(parts);
                }
            }
        }
        fates
    }

    /// Puts `row`, which is `parts`·E, into row `column` of E.
    fn solve(&mut self, row: &Row, parts: &[f64], column: usize) {
        self.solved.push(Equation {
            column,
            row: row.clone(),
            room: vec![0.0; self.width],
            inverse: Row::unit(self.width, column).values,
        });
        for Equation { inverse, .. } in &mut self.solved {
            let ratio = inverse[column] / parts[column];
            add(inverse, -ratio, parts, |x| x);
            inverse[column] = ratio;
        }
    }

    /// These equations with the `suspects` that have a certificate, and their indices, if that adds any.
    ///
    /// A certificate is positive weights with which they add up to zero wherever the equations
    /// hold. None of them is ever negative, so each is then always zero. Every dependent suspect is
    /// checked by itself, in every column, to be a combination of the independent ones. So no row
    /// can hide within the rounding of others that it has nothing to do with.
    pub fn certify(
        &self,
        suspects: &[Suspect],
        extents: &DVector<f64>,
    ) -> Option<(Self, Vec<usize>)> {
        let mut tried = Vec::from_iter(suspects);
        // Suspects that were dropped may have blurred the others, so the last check is without them.
        loop {
            let mut extended = self.clone();
            let fates = extended.extend(&Vec::from_iter(tried.iter().map(|one| &one.row)), extents);
            let certified = with_positive_weights(&tried, &fates);
            if certified.len() < tried.len() {
                tried = certified;
            } else if extended.solved.len() == self.solved.len() {
                return None;
            } else {
                extended.measure_room(self.solved.len(), &tried, &fates);
                return Some((extended, tried.iter().map(|one| one.index).collect()));
            }
        }
    }

    /// A certificate Σ yᵢ·rowᵢ = 0 holds only to within some error, which leaves row i that error
    /// over yᵢ. Sets this for each equation from number `first` on.
    fn measure_room(&mut self, first: usize, suspects: &[&Suspect], fates: &[Fate]) {
        let free = self.free();
        for own in &mut self.solved[first..] {
            let (mut weight, mut squares) = (0.0, vec![0.0; self.width]);
            for (suspect, fate) in suspects.iter().zip(fates) {
                if let Fate::Dependent(parts) = fate
                    && parts.values[own.column] != 0.0
                {
                    weight -= suspect.weight * parts.values[own.column];
                    add(&mut squares, suspect.weight, &parts.errors, |x| x * x);
                }
            }
            for &column in &free {
                own.room[column] = squares[column].sqrt() / weight;
            }
        }
    }

    /// The same equations, with the room that their certificates leave them among their errors.
    pub fn loosened(&self) -> Self {
        let mut loose = self.clone();
        for Equation { row, room, .. } in &mut loose.solved {
            simd::update(&mut row.errors, room, f64::max);
        }
        loose
    }
}

/// The weights of the dependent `suspects` fix those of the pivots. This leaves out each pivot whose
/// weight is not positive beyond its error, with all that depend on it.
fn with_positive_weights<'a>(suspects: &[&'a Suspect], fates: &[Fate]) -> Vec<&'a Suspect> {
    let (mut pivots, mut dependents) = (Vec::new(), Vec::new());
    for (&suspect, fate) in suspects.iter().zip(fates) {
        match fate {
            Fate::Pivot(column) => pivots.push((suspect, *column)),
            Fate::Dependent(parts) => dependents.push((suspect, parts)),
            Fate::Undecided => {}
        }
    }
    loop {
        let is_positive = |&(_, column): &(_, usize)| {
            let least = |(suspect, parts): &(&Suspect, &Row)| {
                suspect.weight * (-parts.values[column] - parts.errors[column])
            };
            dependents.iter().map(least).sum::<f64>() > 0.0
        };
        let (good, bad): (Vec<_>, Vec<_>) = pivots.iter().copied().partition(is_positive);
        let count = dependents.len();
        dependents.retain(|(_, parts)| bad.iter().all(|pivot| parts.values[pivot.1] == 0.0));
        if dependents.len() == count {
            let dependents = dependents.iter().map(|dependent| dependent.0);
            return good.iter().map(|pivot| pivot.0).chain(dependents).collect();
        }
    }
}

/// Adds `map`(`weight`·entry) for each entry of `vector` to `sum`.
fn add(sum: &mut [f64], weight: f64, vector: &[f64], map: impl Fn(f64) -> f64) {
    if weight != 0.0 {
        simd::update(sum, vector, move |sum, entry| sum + map(weight * entry));
    }
}
