//! A result does not depend on how its input is written.
