/* api HEAD ROUNDS: tests every function, in the repository that sample-review.sh makes. */

#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <reviewproof.h>

#define TEXT(text) (text), strlen(text)
#define THREADS 8

static const char *const SUMMARY = "validate-approval-summary";
static const char *const DIFF = "{\"range\": \"main...HEAD\", \"include_patch\": true}";
static char valid[256], invalid[256];
static int rounds;

static int same(const char *actual, const char *expected) {
    if (actual && strcmp(actual, expected) == 0) return 1;
    fprintf(stderr, "expected: %s\nactual:   %s\n", expected, actual ? actual : "NULL");
    return 0;
}

static reviewproof_repo *open_here(void) {
    reviewproof_repo *repo;
    assert(reviewproof_repo_open(TEXT("."), &repo, NULL) == REVIEWPROOF_OK);
    return repo;
}

static reviewproof_report *call(const reviewproof_repo *repo, const char *name, const char *json) {
    reviewproof_report *report;
    reviewproof_error *error = (reviewproof_error *)&error;
    reviewproof_status status = reviewproof_call(repo, TEXT(name), TEXT(json), &report, &error);
    if (status != REVIEWPROOF_OK) fprintf(stderr, "%s\n", reviewproof_error_message(error));
    assert(status == REVIEWPROOF_OK && report && !error);
    return report;
}

static void versions_agree(void) {
    const char *argv[] = {"--version"};
    char expected[64];
    reviewproof_output *output;
    size_t len;
    snprintf(expected, sizeof expected, "reviewproof %s\n", reviewproof_version());
    assert(reviewproof_run(TEXT("."), argv, 1, NULL, 0, &output, NULL) == REVIEWPROOF_OK);
    assert(same(reviewproof_output_stdout(output, &len), expected) && len == strlen(expected));
    assert(same(reviewproof_output_stderr(output, NULL), ""));
    assert(reviewproof_output_exit_code(output) == 0);
    reviewproof_output_free(output);
    assert(reviewproof_abi_version() == REVIEWPROOF_ABI_VERSION);
}

static void a_valid_report_outlives_its_repository(void) {
    reviewproof_repo *repo = open_here();
    reviewproof_report *report = call(repo, SUMMARY, valid), *diff = call(repo, "diff", DIFF);
    reviewproof_repo_free(repo);
    assert(reviewproof_report_ok(report));
    assert(reviewproof_report_outcome(report) == REVIEWPROOF_OUTCOME_VALID);
    assert(reviewproof_report_gate(report) == REVIEWPROOF_GATE_PASSING);
    assert(reviewproof_report_diagnostic_count(report) == 0 && !reviewproof_report_omitted(report));
    assert(strstr(reviewproof_report_result_json(report), "\"approved_with_nits\""));
    assert(strstr(reviewproof_report_json(report), reviewproof_report_result_json(report)));
    assert(reviewproof_report_ok(diff) && reviewproof_report_gate(diff) == REVIEWPROOF_GATE_NONE);
    reviewproof_report_free(report);
    reviewproof_report_free(diff);
}

/* Calls with the summary's text, in which `old` has given way to `new_text` of the same length. */
static reviewproof_report *call_edited(const reviewproof_repo *repo, const char *head,
                                       const char *old, const char *new_text) {
    char summary[2048] = "", request[4096];
    FILE *file = fopen(".ephemeral/topic-approval-summary.json", "r");
    assert(file && fread(summary, 1, sizeof summary - 1, file) > 0 && fclose(file) == 0);
    memcpy(strstr(summary, old), new_text, strlen(old));
    snprintf(request, sizeof request,
             "{\"head_sha\": \"%s\", \"approval_summary\": %s}", head,
             summary);
    return call(repo, SUMMARY, request);
}

static void a_valid_summary_can_block(const reviewproof_repo *repo, const char *head) {
    reviewproof_report *report =
        call_edited(repo, head, "\"approved_with_nits\"", "\"invalid\"           ");
    assert(reviewproof_report_ok(report));
    assert(reviewproof_report_gate(report) == REVIEWPROOF_GATE_BLOCKING);
    reviewproof_report_free(report);
}

static void a_fault_has_its_place(const reviewproof_repo *repo, const char *head) {
    reviewproof_report *report = call_edited(repo, head, "\"nit_count\": 1", "\"nit_count\": 7");
    const reviewproof_diagnostic *fault = reviewproof_report_diagnostic(report, 0);
    assert(!reviewproof_report_ok(report) && !reviewproof_report_result_json(report));
    assert(reviewproof_report_outcome(report) == REVIEWPROOF_OUTCOME_INVALID);
    assert(reviewproof_report_gate(report) == REVIEWPROOF_GATE_NONE);
    assert(reviewproof_report_diagnostic_count(report) == 1);
    assert(!reviewproof_report_diagnostic(report, 1));
    assert(same(reviewproof_diagnostic_code(fault), "count-mismatch"));
    assert(same(reviewproof_diagnostic_input(fault), "approval_summary"));
    assert(same(reviewproof_diagnostic_pointer(fault), "/nit_count"));
    assert(same(reviewproof_diagnostic_expected(fault), "1"));
    assert(same(reviewproof_diagnostic_actual(fault), "7"));
    assert(reviewproof_diagnostic_line(fault) == 14 && reviewproof_diagnostic_column(fault) == 16);
    assert(!reviewproof_diagnostic_file(fault) && !reviewproof_diagnostic_is_warning(fault));
    assert(strstr(reviewproof_diagnostic_summary(fault), reviewproof_diagnostic_message(fault)));
    reviewproof_report_free(report);
}

/* Checks the outcome of a call that must fail, and frees its error. */
static void failed(reviewproof_status status, reviewproof_status expected, reviewproof_error **error,
                   const char *code, const char *message) {
    const reviewproof_report *report = reviewproof_error_report(*error);
    const reviewproof_diagnostic *cause = reviewproof_report_diagnostic(report, 0);
    assert(status == expected && same(reviewproof_error_code(*error), code));
    assert(strstr(reviewproof_error_message(*error), message));
    assert(reviewproof_report_outcome(report) == REVIEWPROOF_OUTCOME_UNCHECKED);
    assert(same(reviewproof_diagnostic_code(cause), code) && reviewproof_diagnostic_help(cause));
    reviewproof_error_free(*error);
}

static void misuse_is_a_status(const reviewproof_repo *repo) {
    const char *with_null[] = {NULL}, *with_latin1[] = {"caf\xe9"}, *fine[] = {"--help"};
    reviewproof_repo *opened = (reviewproof_repo *)&opened;
    reviewproof_report *report = (reviewproof_report *)&report;
    reviewproof_output *output = (reviewproof_output *)&output;
    reviewproof_error *e;

#define BAD_POINTER(call, name) \
    failed(call, REVIEWPROOF_INVALID_POINTER, &e, "invalid-argument", name ": ")
    BAD_POINTER(reviewproof_repo_open(NULL, 0, &opened, &e), "folder");
    BAD_POINTER(reviewproof_repo_open(".", (size_t)-1, &opened, &e), "folder");
    BAD_POINTER(reviewproof_repo_open(TEXT("."), NULL, &e), "out");
    BAD_POINTER(reviewproof_call(NULL, TEXT("diff"), TEXT(DIFF), &report, &e), "repo");
    BAD_POINTER(reviewproof_call(repo, NULL, 4, TEXT(DIFF), &report, &e), "operation");
    BAD_POINTER(reviewproof_call(repo, TEXT("diff"), NULL, 4, &report, &e), "request");
    BAD_POINTER(reviewproof_call(repo, TEXT("diff"), TEXT(DIFF), NULL, &e), "out");
    BAD_POINTER(reviewproof_run(NULL, 1, fine, 1, NULL, 0, &output, &e), "folder");
    BAD_POINTER(reviewproof_run(TEXT("."), NULL, 1, NULL, 0, &output, &e), "argv");
    BAD_POINTER(reviewproof_run(TEXT("."), with_null, 1, NULL, 0, &output, &e), "argv");
    BAD_POINTER(reviewproof_run(TEXT("."), fine, 1, NULL, 1, &output, &e), "input");

#define BAD_TEXT(call) failed(call, REVIEWPROOF_INVALID_UTF8, &e, "invalid-argument", "at byte 3")
    BAD_TEXT(reviewproof_repo_open(TEXT("caf\xe9"), &opened, &e));
    BAD_TEXT(reviewproof_call(repo, TEXT("caf\xe9"), TEXT(DIFF), &report, &e));
    BAD_TEXT(reviewproof_call(repo, TEXT("diff"), TEXT("caf\xe9"), &report, &e));
    BAD_TEXT(reviewproof_run(TEXT("."), with_latin1, 1, NULL, 0, &output, &e));

#define UNCHECKED(call, code, message) failed(call, REVIEWPROOF_UNCHECKED, &e, code, message)
    UNCHECKED(reviewproof_repo_open(TEXT("absent"), &opened, &e), "not-a-repository", "`absent`");
    UNCHECKED(reviewproof_call(repo, "diff", 3, TEXT(DIFF), &report, &e), "unknown-operation", "`dif`");
    UNCHECKED(reviewproof_call(repo, TEXT("diff"), TEXT("{}"), &report, &e), "missing-argument", "range");

    assert(!opened && !report && !output);
    assert(reviewproof_repo_open(NULL, 0, NULL, NULL) == REVIEWPROOF_INVALID_POINTER);
}

static void null_never_passes(void) {
    size_t len = 7;
    assert(!reviewproof_report_ok(NULL) && reviewproof_report_gate(NULL) == REVIEWPROOF_GATE_NONE);
    assert(reviewproof_report_outcome(NULL) == REVIEWPROOF_OUTCOME_UNCHECKED);
    assert(!reviewproof_report_json(NULL) && !reviewproof_report_diagnostic(NULL, 0));
    assert(!reviewproof_diagnostic_code(NULL) && !reviewproof_error_message(NULL));
    assert(reviewproof_output_exit_code(NULL) == 2);
    assert(!reviewproof_output_stdout(NULL, &len) && len == 0);
    reviewproof_repo_free(NULL);
    reviewproof_report_free(NULL);
    reviewproof_output_free(NULL);
    reviewproof_error_free(NULL);
}

static void a_command_reads_its_input(const reviewproof_repo *repo) {
    const char *argv[] = {"call", SUMMARY};
    reviewproof_report *report = call(repo, SUMMARY, invalid);
    const char *message = reviewproof_diagnostic_message(reviewproof_report_diagnostic(report, 0));
    const uint8_t *input = (const uint8_t *)invalid;
    reviewproof_output *output;
    assert(reviewproof_run(TEXT("."), argv, 2, input, strlen(invalid), &output, NULL) == REVIEWPROOF_OK);
    assert(reviewproof_output_exit_code(output) == 1);
    assert(strstr(reviewproof_output_stdout(output, NULL), message));
    reviewproof_output_free(output);
    reviewproof_report_free(report);
}

struct race {
    const reviewproof_repo *repo;
    const char *operations[3], *requests[3];
    reviewproof_report *expected[3];
};

static void *compare_answers(void *argument) {
    const struct race *race = argument;
    for (int i = 0; i < 3 * rounds; i++) {
        reviewproof_report *report = call(race->repo, race->operations[i % 3], race->requests[i % 3]);
        assert(same(reviewproof_report_json(report), reviewproof_report_json(race->expected[i % 3])));
        reviewproof_report_free(report);
    }
    return NULL;
}

/* The shared handle starts cold, so the threads also race to fill its cache. */
static void threads_get_the_answers_of_one(const reviewproof_repo *alone) {
    reviewproof_repo *shared = open_here();
    struct race race = {shared, {"diff", SUMMARY, SUMMARY}, {DIFF, valid, invalid}, {NULL}};
    pthread_t threads[THREADS];
    for (int i = 0; i < 3; i++) race.expected[i] = call(alone, race.operations[i], race.requests[i]);
    for (int i = 0; i < THREADS; i++) assert(!pthread_create(&threads[i], NULL, compare_answers, &race));
    for (int i = 0; i < THREADS; i++) assert(!pthread_join(threads[i], NULL));
    for (int i = 0; i < 3; i++) reviewproof_report_free(race.expected[i]);
    reviewproof_repo_free(shared);
}

int main(int argc, char **argv) {
    const char *form = "{\"head_sha\": \"%s\", \"approval_summary\": %s}";
    assert(argc == 3 && (rounds = atoi(argv[2])) > 0);
    snprintf(valid, sizeof valid, form, argv[1], "{\"path\": \".ephemeral/topic-approval-summary.json\"}");
    snprintf(invalid, sizeof invalid, form, argv[1], "\"[]\"");

    reviewproof_repo *repo = open_here();
    versions_agree();
    a_valid_report_outlives_its_repository();
    a_valid_summary_can_block(repo, argv[1]);
    a_fault_has_its_place(repo, argv[1]);
    misuse_is_a_status(repo);
    null_never_passes();
    a_command_reads_its_input(repo);
    threads_get_the_answers_of_one(repo);
    reviewproof_repo_free(repo);
    return 0;
}
