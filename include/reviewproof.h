/*
 * libreviewproof checks what code reviewers claim against Git, in process.
 *
 * Calls. A function that can fail returns a reviewproof_status. On REVIEWPROOF_OK it sets `*out`,
 * and `*error` is NULL. Otherwise `*out` is NULL and `*error` says why. `error` itself may be NULL.
 * An invalid document is no failure: it is REVIEWPROOF_OK, with a report that is not ok.
 *
 * Inputs. Text is UTF-8, as a pointer and a length in bytes, and needs no NUL. Nothing that you pass
 * is kept after the call. Every pointer is checked for NULL.
 *
 * Outputs. What you get through `out` or `error` is yours, to free once with its `_free` function.
 * What an accessor returns is borrowed from its argument, and lasts until that is freed. Returned
 * text is UTF-8 and ends in NUL. Given NULL, an accessor returns NULL, 0, or an answer that fails.
 *
 * Threads. No object changes once it is made, so any number of threads may use one at once, until
 * one of them frees it. The library has no global state to set up, leaves no thread running, and
 * never changes the process's folder or environment.
 *
 * Later versions with the same REVIEWPROOF_ABI_VERSION may add functions, and values to enums.
 */

#ifndef REVIEWPROOF_H
#define REVIEWPROOF_H

/* Written by `cargo xtask codegen`. Do not edit. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * The ABI that this header describes, which is also the number in the soname. It changes only if a
 * program has to be compiled again.
 */
#define REVIEWPROOF_ABI_VERSION 1

/**
 * Whether a call worked. Only `REVIEWPROOF_OK` comes with an answer.
 */
typedef enum reviewproof_status {
  /**
   * The call ran. What it found is in the report.
   */
  REVIEWPROOF_OK = 0,
  /**
   * The check could not be made, or the request was wrong. The error's code says which.
   */
  REVIEWPROOF_UNCHECKED = 1,
  /**
   * A pointer was NULL, or its length was negative.
   */
  REVIEWPROOF_INVALID_POINTER = 2,
  /**
   * Text was not UTF-8.
   */
  REVIEWPROOF_INVALID_UTF8 = 3,
  /**
   * A fault in the library, such as a panic. Handles stay usable.
   */
  REVIEWPROOF_INTERNAL = 4,
} reviewproof_status;

/**
 * How a check ended. Only `REVIEWPROOF_OUTCOME_VALID` passes.
 */
typedef enum reviewproof_outcome {
  /**
   * The check could not be made. This is the outcome of an error's report.
   */
  REVIEWPROOF_OUTCOME_UNCHECKED = 0,
  /**
   * Everything was checked, and nothing is wrong.
   */
  REVIEWPROOF_OUTCOME_VALID = 1,
  /**
   * The input has faults.
   */
  REVIEWPROOF_OUTCOME_INVALID = 2,
} reviewproof_outcome;

/**
 * What an approval gate says. A summary can be valid and still block.
 */
typedef enum reviewproof_gate {
  /**
   * There is no answer: the operation has no gate, or its input is invalid. This does not pass.
   */
  REVIEWPROOF_GATE_NONE = 0,
  /**
   * The change may go ahead.
   */
  REVIEWPROOF_GATE_PASSING = 1,
  /**
   * The change may not.
   */
  REVIEWPROOF_GATE_BLOCKING = 2,
} reviewproof_gate;

/**
 * One fault: what is wrong, where, and how to mend it. It belongs to its report. Text that it does
 * not have is NULL.
 */
typedef struct reviewproof_diagnostic reviewproof_diagnostic;

/**
 * Why a call failed.
 */
typedef struct reviewproof_error reviewproof_error;

/**
 * What a command line did.
 */
typedef struct reviewproof_output reviewproof_output;

/**
 * A folder in a repository, and a cache of its diffs. Refs, configuration and files are read afresh
 * by every call.
 */
typedef struct reviewproof_repo reviewproof_repo;

/**
 * The outcome of an operation, every fault that it found, and its result.
 */
typedef struct reviewproof_report reviewproof_report;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The version of the library, such as `0.1.0`. The text is static. Any thread may call this.
 */
const char *reviewproof_version(void);

/**
 * The ABI of the library that is loaded, to compare with `REVIEWPROOF_ABI_VERSION`. Any thread may
 * call this.
 */
uint32_t reviewproof_abi_version(void);

/**
 * The stable code, such as `wrong-type`. Borrowed from the report; thread-safe.
 */
const char *reviewproof_diagnostic_code(const struct reviewproof_diagnostic *fault);

/**
 * What is wrong, in one line. Borrowed from the report; thread-safe.
 */
const char *reviewproof_diagnostic_message(const struct reviewproof_diagnostic *fault);

/**
 * The place, the message and the cure, in one line. Borrowed from the report; thread-safe.
 */
const char *reviewproof_diagnostic_summary(const struct reviewproof_diagnostic *fault);

/**
 * Whether it is a warning, which fails no check. Borrows `fault`; thread-safe.
 */
bool reviewproof_diagnostic_is_warning(const struct reviewproof_diagnostic *fault);

/**
 * The request field that holds the fault. Borrowed from the report; thread-safe.
 */
const char *reviewproof_diagnostic_input(const struct reviewproof_diagnostic *fault);

/**
 * The file that holds the fault. Borrowed from the report; thread-safe.
 */
const char *reviewproof_diagnostic_file(const struct reviewproof_diagnostic *fault);

/**
 * The JSON Pointer of the faulty value. Borrowed from the report; thread-safe.
 */
const char *reviewproof_diagnostic_pointer(const struct reviewproof_diagnostic *fault);

/**
 * What would be right. Borrowed from the report; thread-safe.
 */
const char *reviewproof_diagnostic_expected(const struct reviewproof_diagnostic *fault);

/**
 * What is there. Borrowed from the report; thread-safe.
 */
const char *reviewproof_diagnostic_actual(const struct reviewproof_diagnostic *fault);

/**
 * How to mend it. Borrowed from the report; thread-safe.
 */
const char *reviewproof_diagnostic_help(const struct reviewproof_diagnostic *fault);

/**
 * The line in the document, from 1, or 0 for none. Borrows `fault`; thread-safe.
 */
size_t reviewproof_diagnostic_line(const struct reviewproof_diagnostic *fault);

/**
 * The column in characters, from 1, or 0 for none. Borrows `fault`; thread-safe.
 */
size_t reviewproof_diagnostic_column(const struct reviewproof_diagnostic *fault);

/**
 * The stable code of the cause, such as `shallow-clone`. Borrowed from `error`; thread-safe.
 */
const char *reviewproof_error_code(const struct reviewproof_error *error);

/**
 * The cause and its cure, in one line. Borrowed from `error`; thread-safe.
 */
const char *reviewproof_error_message(const struct reviewproof_error *error);

/**
 * The error as a report: the faults that were found before the check stopped, then the cause.
 * Borrowed from `error`, so do not free it; thread-safe.
 */
const struct reviewproof_report *reviewproof_error_report(const struct reviewproof_error *error);

/**
 * Frees `error`, which may be NULL, and all that was borrowed from it. No thread may be using it.
 */
void reviewproof_error_free(struct reviewproof_error *error);

/**
 * Opens `folder`, from which the paths in requests count. The Git repository that holds it is looked
 * for by the operations that need one. Free `*out` with `reviewproof_repo_free`. Thread-safe.
 *
 * Each pointer is NULL or valid for the call, and `folder` spans `folder_len` bytes.
 */
enum reviewproof_status reviewproof_repo_open(const char *folder,
                                              size_t folder_len,
                                              struct reviewproof_repo **out,
                                              struct reviewproof_error **error);

/**
 * Runs `operation`, such as `validate-scope-decision`, on a `request` in JSON, whose fields
 * `reviewproof schema OPERATION-request` shows. Free `*out` with `reviewproof_report_free`; it may
 * outlive `repo`. Threads may share `repo`.
 *
 * Each pointer is NULL or valid for the call, and each text spans its length.
 */
enum reviewproof_status reviewproof_call(const struct reviewproof_repo *repo,
                                         const char *operation,
                                         size_t operation_len,
                                         const char *request,
                                         size_t request_len,
                                         struct reviewproof_report **out,
                                         struct reviewproof_error **error);

/**
 * Frees `repo`, which may be NULL. No thread may be using it.
 */
void reviewproof_repo_free(struct reviewproof_repo *repo);

/**
 * Whether the outcome is valid. Borrows `report`; thread-safe.
 */
bool reviewproof_report_ok(const struct reviewproof_report *report);

/**
 * How the check ended. Borrows `report`; thread-safe.
 */
enum reviewproof_outcome reviewproof_report_outcome(const struct reviewproof_report *report);

/**
 * The `gate_result` of the result, as `validate-approval-summary` and `gate` give it. Borrows
 * `report`; thread-safe.
 */
enum reviewproof_gate reviewproof_report_gate(const struct reviewproof_report *report);

/**
 * How many diagnostics are listed: the errors, then the warnings. Borrows `report`; thread-safe.
 */
size_t reviewproof_report_diagnostic_count(const struct reviewproof_report *report);

/**
 * How many more diagnostics there are than are listed. Borrows `report`; thread-safe.
 */
size_t reviewproof_report_omitted(const struct reviewproof_report *report);

/**
 * The diagnostic at `index`, from 0, or NULL past the last. Borrowed from `report`; thread-safe.
 */
const struct reviewproof_diagnostic *reviewproof_report_diagnostic(const struct reviewproof_report *report,
                                                                   size_t index);

/**
 * The whole report as JSON. Borrowed from `report`; thread-safe.
 */
const char *reviewproof_report_json(const struct reviewproof_report *report);

/**
 * The result alone as JSON, or NULL if there is none. Borrowed from `report`; thread-safe.
 */
const char *reviewproof_report_result_json(const struct reviewproof_report *report);

/**
 * Frees `report`, which may be NULL, and all that was borrowed from it. No thread may be using it.
 */
void reviewproof_report_free(struct reviewproof_report *report);

/**
 * Runs a command line in `folder`, as the `reviewproof` program would. `argv` holds `argc` strings that
 * end in NUL, without the program's name. `input` is its standard input, and may be NULL if `input_len`
 * is 0. A command that fails is still `REVIEWPROOF_OK`: look at the exit code. Free `*out` with
 * `reviewproof_output_free`. Thread-safe.
 *
 * Each pointer is NULL or valid for the call, and spans its length.
 */
enum reviewproof_status reviewproof_run(const char *folder,
                                        size_t folder_len,
                                        const char *const *argv,
                                        size_t argc,
                                        const uint8_t *input,
                                        size_t input_len,
                                        struct reviewproof_output **out,
                                        struct reviewproof_error **error);

/**
 * The exit status: 0 for fine, 1 for faults, 2 for could-not-check. The six artifact commands give 0
 * or 1. Borrows `output`; thread-safe.
 */
int reviewproof_output_exit_code(const struct reviewproof_output *output);

/**
 * The standard output. A patch can hold any bytes, so `*len` is set to their number, unless `len` is
 * NULL; a NUL follows them. Borrowed from `output`; thread-safe.
 *
 * `len` is NULL or writable.
 */
const char *reviewproof_output_stdout(const struct reviewproof_output *output,
                                      size_t *len);

/**
 * The standard error, with `len` as for the standard output. Borrowed from `output`; thread-safe.
 *
 * `len` is NULL or writable.
 */
const char *reviewproof_output_stderr(const struct reviewproof_output *output, size_t *len);

/**
 * Frees `output`, which may be NULL, and all that was borrowed from it. No thread may be using it.
 */
void reviewproof_output_free(struct reviewproof_output *output);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* REVIEWPROOF_H */
