//! Where the ascent starts from, when nothing is known of the law.

use isotrope_numerics::Seed;
use isotrope_sampling::unit_vector;

use crate::{GeometryError, Plane};

/// Axes, diagonals and differences, then random planes on ever more coordinates.
pub(super) fn fresh_starts(
    dim: usize,
    seed: Seed,
) -> impl Iterator<Item = Result<Plane, GeometryError>> {
    let sizes = [(1, 1), (1, dim), (dim - 1, 1), (2, 1), (2, dim), (3, 1)];
    let sums = sizes
        .into_iter()
        .filter(move |sizes| sizes.0 < dim)
        .map(move |(first, second)| {
            Plane::new(
                &unit_vector(dim, 0..first),
                &unit_vector(dim, first..first + second),
            )
        });
    // A skewed law tells x₁ − x₂ from x₁ + x₂.
    let patterns = [
        [[0.0, 0.0, 1.0], [1.0, -1.0, 0.0]],
        [[1.0, -1.0, 0.0], [0.0, 0.0, 1.0]],
        [[-1.0, -1.0, 3.0], [1.0, -1.0, 0.0]],
        [[1.0, -1.0, 0.0], [-1.0, -1.0, 3.0]],
        [[1.0, -1.0, 0.0], [1.0, 1.0, 1.0]],
        [[1.0, 1.0, 1.0], [1.0, -1.0, 0.0]],
    ];
    let differences = patterns
        .into_iter()
        .filter(move |_| dim > 2)
        .map(move |pattern| {
            let [v, tilt] = pattern.map(|start| [&start[..], &vec![0.0; dim - 3]].concat());
            Plane::new(&v, &tilt)
        });
    let random = (0..).map(move |index| {
        let mut stream = seed.stream(index);
        let [v, tilt] = [(); 2].map(|()| {
            let mut vector = vec![0.0; dim];
            stream.fill_normal(&mut vector[..dim.min(3 << (index % 5))]);
            vector
        });
        Plane::new(&v, &tilt)
    });
    sums.chain(differences).chain(random)
}
