//! The `prove` command.
