//! Faults of encoding, syntax and shape.

codes! {
    /// The bytes are not text in an encoding that is read here. Save the document as UTF-8.
    INVALID_ENCODING = "invalid-encoding", Error;
    /// The document is UTF-16, as Windows PowerShell's `>` writes it. Artifacts must be UTF-8.
    UTF16 = "utf-16", Error;
    /// The document is not JSON. The message gives the first place where it stops being so.
    INVALID_JSON = "invalid-json", Error;
    /// An artifact is wrapped in a Markdown fence. Save only the JSON.
    JSON_IN_FENCE = "json-in-fence", Error;
    /// The text has blocks of data that differ, and nothing says which is meant. Keep one.
    SEVERAL_JSON_BLOCKS = "several-json-blocks", Error;
    /// The document has a comment, which JSON does not allow. Remove it.
    JSON_COMMENT = "json-comment", Error;
    /// A comma follows the last item of a list or object. Remove it.
    TRAILING_COMMA = "trailing-comma", Error;
    /// An object has the same key twice, so two readers may see different values. Keep one.
    DUPLICATE_KEY = "duplicate-key", Error;
    /// The document is JSON, but not an object.
    NOT_AN_OBJECT = "not-an-object", Error;
    /// A required key is absent. Add it; `reviewproof schema` shows every key.
    MISSING_KEY = "missing-key", Error;
    /// The format has no such key. Remove it, or mend its spelling.
    UNKNOWN_KEY = "unknown-key", Error;
    /// A value has the wrong JSON type, such as a number in quotes.
    WRONG_TYPE = "wrong-type", Error;
    /// A value has the right type, but is not one that the format allows.
    INVALID_VALUE = "invalid-value", Error;
    /// A text that must say something is empty or blank.
    EMPTY_TEXT = "empty-text", Error;
    /// A path does not count from the repository's root, or has an empty, `.` or `..` segment.
    INVALID_PATH = "invalid-path", Error;
    /// A list that must not repeat an item does. List the item once.
    DUPLICATE_ITEM = "duplicate-item", Error;
    /// A range of lines starts after its end. Swap the two numbers.
    INVERTED_LINES = "inverted-lines", Error;
    /// A diff is empty, cut short, edited, coloured or no diff at all. Give the whole output of
    /// `git diff --no-color`, or GitHub's list of the pull request's files.
    INVALID_DIFF = "invalid-diff", Error;
    /// A revision names no commit in this repository. Mend it, or fetch the commit.
    UNKNOWN_REVISION = "unknown-revision", Error;
    /// Two commits share no history, so there is no range from their merge base.
    NO_MERGE_BASE = "no-merge-base", Error;
}
