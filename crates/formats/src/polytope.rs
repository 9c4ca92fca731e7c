//! Polytopes in the H-representation of cdd and lrs.
//!
//! ```text
//! comments and options
//! linearity k i₁ … iₖ
//! begin
//! m d+1 rational
//! b c₁ … c_d          m rows in free format, each meaning b + c·x ≥ 0
//! end
//! options
//! ```

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::path::Path;

use isotrope_sampling::{DensityParts, Wall};

use crate::FileError;
use crate::cell::{quoted, usable};
use crate::text::{lines, read_text};

const MAX_DIM: usize = 500;
const MAX_ROWS: usize = 100_000;
const MAX_ENTRIES: usize = 2_500_000;

/// Reads a cdd/lrs `.ine` file as the walls of a uniform density.
///
/// The row `b c₁ … c_d` becomes the wall −c·x ≤ b. The file's rows come first, in order. Then
/// comes the opposite of each `linearity` row, or with `nonnegative` the walls xᵢ ≥ 0. Options
/// that only tell those programs what to compute are ignored.
///
/// The limits are 200 MB, dimension 500, 100,000 rows, 2,500,000 for rows × dimension, and 1e100
/// for the size of a number.
pub fn read_polytope(path: &Path) -> Result<DensityParts, FileError> {
    let walls = walls(&read_text(path, 200)?).map_err(|cause| FileError::reading(path, cause))?;
    let pieces = Vec::new();
    Ok(DensityParts { pieces, walls })
}

#[derive(Clone, Copy)]
struct Word<'a> {
    line: usize,
    text: &'a str,
}

impl Word<'_> {
    fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    fn fault(&self, rule: &str) -> String {
        format!("line {}: {} {rule}", self.line, quoted(self.text))
    }
}

/// What the options say about the set.
#[derive(Default)]
struct Options {
    /// Each row that is an equation, with the line that says so.
    equations: BTreeMap<usize, usize>,
    nonnegative: Option<usize>,
    vertices: Option<usize>,
}

fn walls(text: &str) -> Result<Vec<Wall>, String> {
    let words = lines(text).zip(1..).flat_map(|(text, line)| {
        // lrs writes a line F#… above each facet when it is asked for incidences.
        let is_comment =
            |word: &str| word.starts_with(['*', '#']) && word != "*****" || word.starts_with("F#");
        text.split_whitespace()
            .take_while(move |word| !is_comment(word))
            .map(move |text| Word { line, text })
    });
    let (mut words, mut options) = (words.peekable(), Options::default());
    let ends = || format!("it ends at line {}", lines(text).count().max(1));
    let begin = options
        .read(&mut words)?
        .ok_or_else(|| ends() + " with no `begin`: it is truncated, or not a cdd/lrs file")?;
    options.refuse_vertices()?;
    let truncated = || {
        let ends = ends();
        format!("it is truncated: {ends} with no `end` for the `begin` of line {begin}")
    };
    let mut walls = block(|| words.next().ok_or_else(truncated))?;
    if let Some(line) = options.read(&mut words)? {
        return Err(format!(
            "line {line} begins a second block, but a file must hold one polytope"
        ));
    }
    options.refuse_vertices()?;
    let (rows, dim) = (walls.len(), walls[0].normal.len());
    if let Some(line) = options.nonnegative {
        // In these two cases lrs does not do what the file says, so its meaning is in doubt.
        if line > begin || !options.equations.is_empty() {
            return Err(format!(
                "line {line}: `nonnegative` must stand before `begin`, in a file without \
                 `linearity`; write a row for each xᵢ ≥ 0 instead"
            ));
        }
        walls.extend((0..dim).map(|axis| {
            let mut normal = vec![0.0; dim];
            normal[axis] = -1.0;
            Wall { normal, bound: 0.0 }
        }));
    }
    for (row, line) in options.equations {
        if row > rows {
            return Err(format!(
                "line {line}: linearity names row {row}, but there are {rows} rows"
            ));
        }
        let Wall { normal, bound } = &walls[row - 1];
        walls.push(Wall {
            normal: opposite(normal),
            bound: 0.0 - bound,
        });
    }
    Ok(walls)
}

/// −`vector`, without negative zeros.
fn opposite(vector: &[f64]) -> Vec<f64> {
    vector.iter().map(|x| 0.0 - x).collect()
}

impl Options {
    /// Reads up to `begin`, and gives its line. Comments need no star, so a keyword counts only
    /// where no other word precedes it on its line, and `begin` or `equality` may start a sentence.
    fn read<'a>(
        &mut self,
        words: &mut Peekable<impl Iterator<Item = Word<'a>>>,
    ) -> Result<Option<usize>, String> {
        while let Some(word) = words.next() {
            let is_sentence = words.peek().is_some_and(|next| {
                next.line == word.line && next.text.starts_with(char::is_alphabetic)
            });
            match word.text.to_ascii_lowercase().as_str() {
                "begin" if !is_sentence => return Ok(Some(word.line)),
                "h-representation" => self.vertices = None,
                "v-representation" => self.vertices = Some(word.line),
                "hull" if !is_sentence => self.vertices = Some(word.line),
                "nonnegative" if !is_sentence => self.nonnegative = Some(word.line),
                "linearity" | "equality" | "partial_enum" | "partial_enumeration"
                    if !is_sentence =>
                {
                    self.read_linearity(word.line, words)?;
                }
                _ => while words.next_if(|next| next.line == word.line).is_some() {},
            }
        }
        Ok(None)
    }

    fn read_linearity<'a>(
        &mut self,
        line: usize,
        words: &mut Peekable<impl Iterator<Item = Word<'a>>>,
    ) -> Result<(), String> {
        let rule = "linearity must be followed by a count and exactly that many row numbers from 1";
        let mut last = line;
        let mut integer = |least: usize| {
            let word = words.next().ok_or_else(|| format!("line {line}: {rule}"))?;
            last = word.line;
            let value = word.text.parse().ok();
            value
                .filter(|value| (least..=MAX_ROWS).contains(value))
                .ok_or_else(|| format!("line {line}: {rule}, but has {}", quoted(word.text)))
        };
        for _ in 0..integer(0)? {
            self.equations.insert(integer(1)?, line);
        }
        match words.next_if(|next| next.line == last && number(next.text).is_some()) {
            Some(_) => Err(format!("line {line}: {rule}, but has more")),
            None => Ok(()),
        }
    }

    fn refuse_vertices(&self) -> Result<(), String> {
        self.vertices.map_or(Ok(()), |line| {
            Err(format!(
                "line {line} marks a V-representation (vertices), but an H-representation \
                 (inequalities) is needed: convert it with lrs or cdd"
            ))
        })
    }
}

/// The one or more rows between `begin` and `end`.
fn block<'a>(mut next: impl FnMut() -> Result<Word<'a>, String>) -> Result<Vec<Wall>, String> {
    let size = |word: Word, what: &str| match number(word.text) {
        Some(size) if word.text.bytes().all(|byte| byte.is_ascii_digit()) => Ok(size as usize),
        _ => Err(word.fault(&format!("is not a count of {what}"))),
    };
    let header = next()?;
    // lrs writes its header before it knows how many rows will follow.
    let promised = (header.text != "*****")
        .then(|| size(header, "rows"))
        .transpose()?;
    let (width, kind, line) = (size(next()?, "columns")?, next()?, header.line);
    if !["integer", "rational", "real"].iter().any(|k| kind.is(k)) {
        return Err(kind.fault("is not a number type: integer, rational or real"));
    }
    let dim = width.saturating_sub(1);
    if !(1..=MAX_DIM).contains(&dim) {
        return Err(format!(
            "line {line}: the dimension is {dim}, but must be from 1 to the limit of {MAX_DIM}"
        ));
    }
    let limit = MAX_ROWS.min(MAX_ENTRIES / dim);
    let past_limit =
        |line| format!("line {line}: in dimension {dim} there is a limit of {limit} rows");
    if promised.is_some_and(|rows| rows > limit) {
        return Err(past_limit(line));
    }
    let (mut walls, mut row) = (Vec::new(), Vec::with_capacity(width));
    // Rows may wrap, but the first that ends inside a line is the likely cause of a miscount.
    let (mut row_start, mut last_line, mut uneven) = (line, line, None);
    loop {
        let word = next()?;
        if row.is_empty() && word.line == last_line && !walls.is_empty() {
            uneven.get_or_insert(row_start);
        }
        let is_complete = row.is_empty() && promised.is_none_or(|rows| rows == walls.len());
        let miscount = |found: String| {
            let rows = promised.map_or(String::new(), |rows| format!("{rows} "));
            let hint = uneven.map_or(String::new(), |line| format!("; check line {line}"));
            format!(
                "line {}: {found}, but line {line} promises {rows}rows of {width} numbers{hint}",
                word.line
            )
        };
        if word.is("end") {
            return match (walls.len(), row.len()) {
                (0, 0) => Err(format!("line {}: the block has no rows", word.line)),
                _ if is_complete => Ok(walls),
                (rows, 0) => Err(miscount(format!("the block ends after {rows} rows"))),
                (rows, _) => Err(miscount(format!("the block ends in row {}", rows + 1))),
            };
        }
        let value = usable(number(word.text)).map_err(|rule| word.fault(rule))?;
        if promised == Some(walls.len()) {
            return Err(miscount(format!("row {} begins", walls.len() + 1)));
        } else if walls.len() == limit {
            return Err(past_limit(word.line));
        } else if row.is_empty() {
            row_start = word.line;
        }
        row.push(value);
        last_line = word.line;
        if row.len() == width {
            let (bound, normal) = (row[0], opposite(&row[1..]));
            walls.push(Wall { normal, bound });
            row.clear();
        }
    }
}

/// A decimal, or a fraction of integers of any length.
fn number(word: &str) -> Option<f64> {
    if word.contains('−') {
        return number(&word.replace('−', "-"));
    }
    let Some((above, below)) = word.split_once('/') else {
        return word.parse().ok();
    };
    // Both parts may overflow where their ratio does not. The exponent also rules out `inf`.
    let digits = below.trim_start_matches(['+', '-', '0']).len();
    let shift = digits.saturating_sub(100);
    let part = |digits: &str| match digits.parse::<i64>() {
        Ok(short) if shift == 0 => Some(short as f64),
        _ => format!("{digits}e-{shift}").parse().ok(),
    };
    Some(part(above)? / part(below).filter(|&below| below != 0.0)?)
}
