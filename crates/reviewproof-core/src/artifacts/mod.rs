//! Review artifacts.
