//! Matrix products in which one side is short, where packing for a general product costs more than it saves.

use isotrope_numerics::simd::InstructionSet;
use nalgebra::{DMatrix, DMatrixView};

/// The rows that stay in registers together. Other rows are left to a slower loop. Four tiles fill half of
/// AVX2's registers.
pub const TILE: usize = 16;
pub type Tile = [f32; TILE];
/// Above this, a general product is faster. Only speed depends on it.
pub const MAX_SHORT: usize = 20;

/// `left`·`right`.
pub fn product(left: &DMatrix<f32>, right: DMatrixView<'_, f32>) -> DMatrix<f32> {
    let (rows, (inner, columns)) = (left.nrows(), right.shape());
    if inner.min(columns) > MAX_SHORT || left.is_empty() {
        return left * right;
    }
    let (mut out, left) = (vec![0.0; rows * columns], left.as_slice());
    let right = Vec::from_iter(right.column_iter().map(|column| column.data.into_slice()));
    InstructionSet::best().run(
        #[inline(always)]
        || {
            for (first, out) in (0..).step_by(4).zip(out.chunks_mut(4 * rows)) {
                // A last group that is not full repeats a column, and drops the result.
                let group = [0, 1, 2, 3].map(|index| right[(first + index).min(columns - 1)]);
                for top in (0..rows / TILE).map(|tile| tile * TILE) {
                    let tiles = four_tiles(&left[top..], rows, group);
                    for (tile, start) in tiles.iter().zip([0, rows, 2 * rows, 3 * rows]) {
                        if let Some(out) = out
                            .get_mut(start + top..)
                            .and_then(<[f32]>::first_chunk_mut)
                        {
                            *out = *tile;
                        }
                    }
                }
                for row in rows - rows % TILE..rows {
                    for (out, weights) in out.chunks_exact_mut(rows).zip(group) {
                        let terms = left[row..].iter().step_by(rows).zip(weights);
                        out[row] = terms.map(|(x, weight)| weight * x).sum();
                    }
                }
            }
        },
    );
    DMatrix::from_vec(rows, columns, out)
}

/// `left`ᵀ·`right`, for a few long columns on each side.
pub fn inner_products(left: &DMatrix<f32>, right: &DMatrix<f32>) -> DMatrix<f32> {
    DMatrix::from_fn(left.ncols(), right.ncols(), |row, column| {
        let [(left, last_left), (right, last_right)] = [left.column(row), right.column(column)]
            .map(|values| values.data.into_slice().as_chunks::<{ 2 * TILE }>());
        let mut sums = [0.0; 2 * TILE];
        InstructionSet::best().run(
            #[inline(always)]
            || {
                let mut lanes = [0.0; 2 * TILE];
                for (left, right) in left.iter().zip(right) {
                    for lane in 0..2 * TILE {
                        lanes[lane] += left[lane] * right[lane];
                    }
                }
                sums = lanes;
            },
        );
        let rest = last_left.iter().zip(last_right).map(|(a, b)| a * b);
        sums.into_iter().chain(rest).sum()
    })
}

/// The first rows of the product of `left`, whose columns start `stride` apart, with four columns. The
/// sums have a name each, as an array of them would not stay in registers.
#[inline(always)]
fn four_tiles(mut left: &[f32], stride: usize, [a, b, c, d]: [&[f32]; 4]) -> [[f32; TILE]; 4] {
    let [mut first, mut second, mut third, mut fourth] = [[0.0; TILE]; 4];
    for (((&a, &b), &c), &d) in a.iter().zip(b).zip(c).zip(d) {
        let Some(values) = left.first_chunk() else {
            break;
        };
        add_multiple(&mut first, a, values);
        add_multiple(&mut second, b, values);
        add_multiple(&mut third, c, values);
        add_multiple(&mut fourth, d, values);
        left = &left[stride.min(left.len())..];
    }
    [first, second, third, fourth]
}

#[inline(always)]
fn add_multiple(sums: &mut [f32; TILE], weight: f32, values: &[f32; TILE]) {
    for lane in 0..TILE {
        sums[lane] += weight * values[lane];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_the_general_product_for_whole_and_broken_tiles() {
        for (rows, inner, columns) in [(64, 3, 5), (45, 7, 1), (7, 40, 3), (33, 30, 30)] {
            let left = DMatrix::from_fn(rows, inner, |i, j| (i * 7 % 5) as f32 - j as f32);
            let right = DMatrix::from_fn(inner, columns + 1, |i, j| (i + 2 * j) as f32);
            let right = right.columns(1, columns);
            assert_eq!(product(&left, right), &left * right);
            assert_eq!(inner_products(&left, &left), left.tr_mul(&left));
        }
    }
}
