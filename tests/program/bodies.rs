//! Thin polytopes, and targets on laws of a lower dimension.
