//! What `--dist` names: a built-in law, or a file.

mod account;
mod coordinates;

use std::path::Path;
use std::sync::Arc;

use clap::Args;
use isotrope_formats::{
    FileError, Polytope, has_ending, is_data_file, read_density, read_features, read_polytope,
    unknown_format,
};
use isotrope_numerics::Seed;
use isotrope_proofs::witnesses::{FOR_C, FOR_C2, Witness};
use isotrope_sampling::{DensityParts, Law, Prepared, catalogue};

use crate::reading::Reading;
use crate::{Error, Session};

/// The worst laws that are known, which are density files kept in the program.
fn stored_laws() -> impl Iterator<Item = Witness> {
    [FOR_C].into_iter().chain(FOR_C2)
}

/// The help for `--dist`, from the catalogue.
pub(crate) fn law_help(opening: &str) -> String {
    format!(
        "{opening}: {}, a density FILE.json, a polytope FILE.ine, or a data set FILE.csv, .tsv, .npy or .libsvm",
        Vec::from_iter(catalogue::names().chain(stored_laws().map(|law| law.name))).join(", ")
    )
}

/// The flags that go with `--dist`.
#[derive(Args)]
pub(crate) struct Shape {
    /// The dimension, from 1 to 10000 [default: a file's own, else 2]
    #[arg(long, value_name = "N")]
    pub dim: Option<usize>,
    #[command(flatten)]
    pub reading: Reading,
}

/// One law, as the user asked for it.
pub(crate) struct Source {
    pub law: Arc<dyn Law>,
    file: Option<Box<Prepared>>,
    /// The names of a data set's columns.
    columns: Vec<String>,
    /// Whether the user's target has a component normal to the law's affine hull.
    target_leaves_hull: bool,
    reading: Reading,
}

impl Shape {
    pub fn open(&self, dist: &str, usual_dim: usize, session: &Session) -> Result<Source, Error> {
        match Source::from_file(dist, &self.reading, self.dim.as_slice(), session)? {
            Some(source) => Ok(source),
            None => Ok(Source {
                law: catalogue::build(dist, self.dim.unwrap_or(usual_dim))?,
                file: None,
                columns: Vec::new(),
                target_leaves_hull: false,
                reading: self.reading.clone(),
            }),
        }
    }
}

impl Source {
    /// The law in `dist`, if that names a file or a stored worst law. Its dimension must be all of `dims`.
    pub fn from_file(
        dist: &str,
        reading: &Reading,
        dims: &[usize],
        session: &Session,
    ) -> Result<Option<Self>, Error> {
        let path = Path::new(dist);
        // A shape such as gamma(2.5) has a dot too, but a digit after it.
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        let stored = stored_laws().find(|law| law.name.eq_ignore_ascii_case(dist));
        if stored.is_none() && !ending.starts_with(char::is_alphabetic) {
            return Ok(None);
        }
        let (raw, seed, _spinner) = (reading.raw, Seed::new(session.seed), session.spinner());
        let mut columns = Vec::new();
        let file = if let Some(law) = stored {
            Prepared::density(
                law.name,
                &serde_json::from_str(law.density_file)?,
                raw,
                seed,
            )
        } else if has_ending(path, &["json"]) {
            Prepared::density(dist, &read_density(path)?, raw, seed)
        } else if has_ending(path, &["ine", "ext"]) {
            let Polytope { walls, shortened } = read_polytope(path)?;
            let pieces = Vec::new();
            Prepared::shortened_density(
                dist,
                &DensityParts { pieces, walls },
                &shortened,
                raw,
                seed,
            )
        } else if is_data_file(path) {
            let data = read_features(path, &reading.options())?;
            columns = data.columns;
            Prepared::data_set(dist, data.values, columns.len(), raw, seed)
        } else {
            let rule = "a law in a file must end in .json, .ine, .csv, .tsv, .npy or .libsvm";
            return Err(unknown_format(path, rule).into());
        };
        let file = file.map_err(|cause| FileError::reading(path, cause))?;
        let own = file.law.dim();
        if let Some(dim) = dims.iter().find(|&&dim| dim != own) {
            return Err(format!("{dist} has dimension {own}, but --dim is {dim}").into());
        }
        Ok(Some(Self {
            law: file.law.clone(),
            file: Some(Box::new(file)),
            columns,
            target_leaves_hull: false,
            reading: reading.clone(),
        }))
    }
}
