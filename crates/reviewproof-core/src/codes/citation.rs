//! Faults of a citation: a path, lines and a quotation.

codes! {
    /// A citation names a file that is not there. Give the path from the repository's root.
    CITED_FILE_MISSING = "cited-file-missing", Error;
    /// A citation names a line past the end of its file. Count lines in the version being checked.
    CITED_LINE_MISSING = "cited-line-missing", Error;
    /// A quotation is nowhere in its file, even ignoring indentation and line ends and allowing `...`
    /// gaps. Copy it from the file.
    QUOTATION_ABSENT = "quotation-absent", Error;
    /// A quotation is in its file, but not at the cited lines. The lines where it stands are used.
    QUOTATION_MOVED = "quotation-moved", Warning;
    /// A quotation is in its file more than once, and the cited lines do not say which is meant. The
    /// first of the nearest is used.
    QUOTATION_AMBIGUOUS = "quotation-ambiguous", Warning;
}
