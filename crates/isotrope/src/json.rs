//! The parts of a JSON document.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

/// The keys of `first`, and then those of `second`.
pub(crate) fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

/// The keys of `first`, and then a `list` that as a [`Value`] would take many times its memory.
pub(crate) fn with_list(first: Value, key: &'static str, list: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Both<List> {
        #[serde(flatten)]
        first: Value,
        #[serde(flatten)]
        last: BTreeMap<&'static str, List>,
    }
    let last = BTreeMap::from([(key, list)]);
    Both { first, last }
}

/// A path or null. Serde itself refuses a path that is not UTF-8.
pub(crate) fn path(path: &Option<PathBuf>) -> Value {
    path.as_ref().map(|path| path.to_string_lossy()).into()
}
