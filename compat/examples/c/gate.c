/* gate HEAD SUMMARY: succeeds only if the approval summary is valid and lets the branch through. */

#include <stdio.h>
#include <string.h>

#include <reviewproof.h>

int main(int argc, char **argv) {
    /* A real program would build the request with a JSON library, which escapes its strings. */
    char request[4096];
    const char *form = "{\"head_sha\": \"%s\", \"approval_summary\": {\"path\": \"%s\"}}";
    if (argc != 3 || strpbrk(argv[1], "\"\\") || strpbrk(argv[2], "\"\\") ||
        snprintf(request, sizeof request, form, argv[1], argv[2]) >= (int)sizeof request) {
        fputs("usage: gate HEAD SUMMARY\n", stderr);
        return 2;
    }

    const char *operation = "validate-approval-summary";
    reviewproof_repo *repo = NULL;
    reviewproof_report *report = NULL;
    reviewproof_error *error = NULL;
    int status = 1;

    if (reviewproof_repo_open(".", 1, &repo, &error) != REVIEWPROOF_OK ||
        reviewproof_call(repo, operation, strlen(operation), request, strlen(request), &report,
                         &error) != REVIEWPROOF_OK) {
        fprintf(stderr, "could not check: %s\n", reviewproof_error_message(error));
        status = 2;
    } else if (reviewproof_report_gate(report) == REVIEWPROOF_GATE_PASSING) {
        puts("passing");
        status = 0;
    }
    for (size_t i = 0; i < reviewproof_report_diagnostic_count(report); i++) {
        const reviewproof_diagnostic *fault = reviewproof_report_diagnostic(report, i);
        fprintf(stderr, "%s\n", reviewproof_diagnostic_summary(fault));
    }

    reviewproof_error_free(error);
    reviewproof_report_free(report);
    reviewproof_repo_free(repo);
    return status;
}
