/* The `reviewproof` program, over the library, for running command-line cases against it. It has no
 * standard input. */

#include <stdio.h>

#include <reviewproof.h>

int main(int argc, char **argv) {
    reviewproof_output *output;
    reviewproof_error *error;
    const char *const *args = (const char *const *)argv + 1;
    if (reviewproof_run(".", 1, args, (size_t)argc - 1, NULL, 0, &output, &error) != REVIEWPROOF_OK) {
        fprintf(stderr, "%s\n", reviewproof_error_message(error));
        reviewproof_error_free(error);
        return 2;
    }

    size_t len;
    const char *bytes = reviewproof_output_stdout(output, &len);
    fwrite(bytes, 1, len, stdout);
    bytes = reviewproof_output_stderr(output, &len);
    fwrite(bytes, 1, len, stderr);

    int exit_code = reviewproof_output_exit_code(output);
    reviewproof_output_free(output);
    return exit_code;
}
