//! What `--class` and `--target` name.

use std::path::Path;

use clap::Args;
use isotrope_algorithms::Class;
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
    /// name of a column of the file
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
        let source = self.shape.open(dist, usual_dim, session)?;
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

    /// The user's target, which must be as long as the `usual` one.
    pub fn numbers(&self, usual: Vec<f64>) -> Result<Vec<f64>, String> {
        let Some(target) = &self.target else {
            return Ok(usual);
        };
        let number = |entry: &str| match entry.trim().parse() {
            Ok(number) if f64::is_finite(number) => Ok(number),
            _ => Err(format!(
                "each entry of the target must be a finite number, but one is {entry:?}"
            )),
        };
        let numbers: Vec<f64> = target.split(',').map(number).collect::<Result<_, _>>()?;
        let (given, needed) = (numbers.len(), usual.len());
        if given != needed {
            return Err(format!(
                "the target has {given} entries, but must have {needed}"
            ));
        }
        Ok(numbers)
    }
}
