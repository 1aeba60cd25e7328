//! Why a call could not be made.

codes! {
    /// A required flag or request field is absent or empty. Add it.
    MISSING_ARGUMENT = "missing-argument", Error;
    /// A flag or request field has a value that it cannot take. `--help` lists the values.
    INVALID_ARGUMENT = "invalid-argument", Error;
    /// The flag is not one of this command's. Remove it, or mend its spelling.
    UNKNOWN_ARGUMENT = "unknown-argument", Error;
    /// No command or operation has this name. `reviewproof --help` lists them.
    UNKNOWN_OPERATION = "unknown-operation", Error;
    /// The folder is not in a Git repository, or not in one with a work tree. Run from a checkout,
    /// or name one with `-C`.
    NOT_A_REPOSITORY = "not-a-repository", Error;
    /// The six artifact commands count paths from the repository's root and must run there.
    NOT_REPOSITORY_ROOT = "not-repository-root", Error;
    /// An object, a ref or the configuration is damaged or cannot be read. Run `git fsck`, or clone
    /// again.
    UNREADABLE_REPOSITORY = "unreadable-repository", Error;
    /// An object is not stored locally, as in a partial clone. Nothing is ever fetched for you: run
    /// the command that the message gives.
    MISSING_OBJECT = "missing-object", Error;
    /// The answer depends on history that this shallow clone lacks. Fetch it with `--unshallow`.
    SHALLOW_CLONE = "shallow-clone", Error;
    /// This case needs the `git` program, which is missing or failed: a hunk header under a built-in
    /// diff driver, a change to a very large file, reftable refs, or a search by commit message.
    GIT_UNAVAILABLE = "git-unavailable", Error;
    /// Replace refs or grafts make local history differ from the provider's. Delete them, or review
    /// in a fresh clone.
    HISTORY_OVERRIDDEN = "history-overridden", Error;
    /// `info/attributes` is not empty. Git cannot be told to ignore it, so local evidence cannot be
    /// trusted. Empty the file, or commit its rules in `.gitattributes`.
    LOCAL_ATTRIBUTES = "local-attributes", Error;
    /// The repository's configuration sets a `diff.*` key that can change a patch. Unset it, or move
    /// it to the global configuration, which is ignored.
    LOCAL_DIFF_CONFIG = "local-diff-config", Error;
    /// A changed path is not UTF-8, so JSON cannot name it. Rename the file.
    PATH_NOT_UTF8 = "path-not-utf8", Error;
    /// An input cannot be read, or is not a regular file. The message gives the system's reason.
    UNREADABLE_FILE = "unreadable-file", Error;
    /// An output could not be written, and any older file is as it was. The message gives the
    /// system's reason.
    WRITE_FAILED = "write-failed", Error;
    /// An input is past one of the documented limits. The message names the limit.
    LIMIT_EXCEEDED = "limit-exceeded", Error;
    /// A fault in reviewproof itself. Please report it, with the input.
    INTERNAL = "internal", Error;
}
