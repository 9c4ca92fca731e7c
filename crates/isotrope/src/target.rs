//! What `--class` and `--target` name.

use std::path::Path;

use clap::Args;
use isotrope_algorithms::{Class, Hypothesis};
use isotrope_formats::{NamedClass, read_finite_class};
use isotrope_sampling::UnknownName;

use crate::source::{Shape, Source, law_help};
use crate::{Error, Session};

/// Each class as a user writes it.
const CLASSES: [(&str, Class); 3] = [
    ("halfspace", Class::Halfspaces),
    ("threshold", Class::Thresholds),
    ("interval", Class::Intervals),
];

/// The flags that choose a law, a class and a target.
#[derive(Args)]
pub(crate) struct Setting {
    #[arg(long, value_name = "LAW", help = law_help("The law"))]
    dist: Option<String>,
    #[command(flatten)]
    pub shape: Shape,
    /// halfspace; threshold or interval, in dimension 1; or a finite class in a CSV file
    #[arg(long, default_value = "halfspace")]
    pub class: String,
    /// A normal vector, a threshold [default: 0], the two ends of an interval [-0.1,0.1], or the
    /// name of a column of a class file. For a law in a file, it is in that file's coordinates
    #[arg(long, value_name = "X,…", allow_hyphen_values = true)]
    pub target: Option<String>,
}

/// A class with what it is measured under.
pub(crate) enum Chosen {
    /// A class under a law, and its name.
    UnderLaw(Source, Class, &'static str),
    /// A file's class, and the index of its target.
    Finite(NamedClass, usize),
}

impl Setting {
    pub fn open(&self, session: &Session) -> Result<Chosen, Error> {
        let (name, path) = (self.class.to_lowercase(), Path::new(&self.class));
        let singular = name.strip_suffix('s').unwrap_or(&name);
        let Some((name, class)) = CLASSES.into_iter().find(|class| class.0 == singular) else {
            if path.extension().is_some() || path.exists() {
                return self.open_finite(path);
            }
            let known = CLASSES.iter().map(|class| class.0);
            return Err(UnknownName::new("class", &self.class, known).into());
        };
        let missing = "this command needs a law as --dist, or a finite class as --class FILE";
        let dist = self.dist.as_ref().ok_or(missing)?;
        let usual_dim = if name == "halfspace" { 2 } else { 1 };
        let mut source = self.shape.open(dist, usual_dim, session)?;
        if matches!(class, Class::Halfspaces) && self.target.is_some() {
            source.aim(&self.numbers(vec![0.0; source.written_dim()])?)?;
        }
        Ok(Chosen::UnderLaw(source, class, name))
    }

    fn open_finite(&self, path: &Path) -> Result<Chosen, Error> {
        if self.dist.is_some() || self.shape.dim.is_some() {
            let rule = "has its own points and weights, so it takes no --dist or --dim";
            return Err(format!("{} {rule}", self.class).into());
        }
        let named = read_finite_class(path, self.shape.reading.table())?;
        let first = &named.names[0];
        let missing = || format!("a finite class needs --target NAME, such as {first:?}");
        let target = named.index_of(self.target.as_ref().ok_or_else(missing)?)?;
        Ok(Chosen::Finite(named, target))
    }

    /// The user's target in `class`, if there is one, in the coordinates of the law.
    pub fn hypothesis(&self, source: &Source, class: &Class) -> Result<Option<Hypothesis>, Error> {
        if self.target.is_none() {
            return Ok(None);
        }
        let numbers = |count: usize| self.numbers(vec![0.0; count]);
        let place = |count: usize, at: usize| source.position(numbers(count)?[at]);
        Ok(Some(match class {
            Class::Thresholds => Hypothesis::Threshold(place(1, 0)?),
            Class::Intervals => Hypothesis::Interval([place(2, 0)?, place(2, 1)?]),
            _ => Hypothesis::Halfspace(source.separator(&numbers(source.written_dim())?)?),
        }))
    }

    /// The entries of the user's target.
    pub fn entries(&self) -> Result<Vec<f64>, String> {
        let number = |entry: &str| match entry.trim().parse() {
            Ok(number) if f64::is_finite(number) => Ok(number),
            _ => Err(format!(
                "each entry of the target must be a finite number, but one is {entry:?}"
            )),
        };
        let entries = self.target.iter().flat_map(|target| target.split(','));
        entries.map(number).collect()
    }

    /// The same, which must be as many as those of `usual`.
    pub fn numbers(&self, usual: Vec<f64>) -> Result<Vec<f64>, String> {
        let numbers = self.entries()?;
        let (given, needed) = (numbers.len(), usual.len());
        if given != needed {
            return Err(format!(
                "the target has {given} entries, but must have {needed}"
            ));
        }
        Ok(numbers)
    }
}
