//! The native half of the npm package. Requests and reports cross as JSON text, which V8 parses
//! faster than objects can be built through Node-API. `lib/addon.js` declares these exports.

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::bindgen_prelude::{AsyncTask, Buffer, Either, ToNapiValue, TypeName};
use napi::{Env, Error, Result, Task};
use napi_derive::napi;
use reviewproof::Repository;

/// The version of the library.
#[napi]
pub const VERSION: &str = reviewproof::VERSION;

/// An open repository.
#[napi]
#[derive(Debug)]
pub struct Handle(Repository);

/// Opens `folder`, or gives the report of why it cannot.
#[napi(catch_unwind)]
pub fn open(folder: String) -> Result<Either<Handle, String>> {
    match Repository::open(folder) {
        Ok(repository) => Ok(Either::A(Handle(repository))),
        Err(error) => to_json(Err(error)).map(Either::B),
    }
}

/// Runs an operation, and gives its report even if it could not check.
///
/// A `target` that is a folder is opened for this call alone. A [`Handle`] would not do for that:
/// Node frees those only between turns of the event loop, so a synchronous loop would pile them up.
#[napi(catch_unwind)]
pub fn call_sync(
    target: Either<&Handle, String>,
    operation: String,
    request: String,
) -> Result<String> {
    prepare_call(target, operation, request)()
}

/// [`call_sync`] on the thread pool.
#[napi(catch_unwind)]
pub fn call(
    target: Either<&Handle, String>,
    operation: String,
    request: String,
) -> AsyncTask<Job<String>> {
    Job::spawn(prepare_call(target, operation, request))
}

fn prepare_call(
    target: Either<&Handle, String>,
    operation: String,
    request: String,
) -> impl FnOnce() -> Result<String> + use<> {
    let target = match target {
        Either::A(Handle(repository)) => Either::A(repository.clone()),
        Either::B(folder) => Either::B(folder),
    };
    move || {
        let repository = match target {
            Either::A(repository) => Ok(repository),
            Either::B(folder) => Repository::open(folder),
        };
        to_json(repository.and_then(|repository| repository.call(&operation, request.as_bytes())))
    }
}

type JsonReport = reviewproof::Report<Box<serde_json::value::RawValue>>;

fn to_json(answer: reviewproof::Result<JsonReport>) -> Result<String> {
    serde_json::to_string(&answer.unwrap_or_else(reviewproof::Error::into_report))
        .map_err(|error| Error::from_reason(error.to_string()))
}

/// What a command line did.
#[napi(object, object_from_js = false)]
#[expect(missing_debug_implementations, reason = "a `Buffer` has none")]
pub struct Ran {
    /// Its exit status.
    pub exit_code: u8,
    /// Its standard output.
    pub stdout: Buffer,
    /// Its standard error.
    pub stderr: Buffer,
}

/// Runs a command line in `folder`, and collects what it prints.
#[napi(catch_unwind)]
pub fn run_sync(args: Vec<String>, folder: String, stdin: &[u8]) -> Ran {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let exit_code = reviewproof::cli::run(args, folder, &mut &*stdin, &mut stdout, &mut stderr);
    Ran { exit_code, stdout: stdout.into(), stderr: stderr.into() }
}

/// [`run_sync`] on the thread pool.
#[napi(catch_unwind)]
pub fn run(args: Vec<String>, folder: String, stdin: &[u8]) -> AsyncTask<Job<Ran>> {
    // JavaScript may change its bytes while the job runs.
    let stdin = stdin.to_vec();
    Job::spawn(move || Ok(run_sync(args, folder, &stdin)))
}

/// Runs a command line on the process's own streams, and gives its exit status.
#[napi(catch_unwind, js_name = "main")]
pub fn run_as_process(args: Vec<String>) -> u8 {
    reviewproof::cli::main(args)
}

/// Work for the thread pool. A panic in it rejects the Promise.
#[expect(missing_debug_implementations, reason = "it holds only a closure")]
pub struct Job<T>(Option<Box<dyn FnOnce() -> Result<T> + Send>>);

impl<T: ToNapiValue + TypeName + Send + 'static> Job<T> {
    fn spawn(work: impl FnOnce() -> Result<T> + Send + 'static) -> AsyncTask<Self> {
        AsyncTask::new(Self(Some(Box::new(work))))
    }
}

impl<T: ToNapiValue + TypeName + Send + 'static> Task for Job<T> {
    type Output = T;
    type JsValue = T;

    fn compute(&mut self) -> Result<T> {
        let work = self.0.take().ok_or_else(|| Error::from_reason("the job has already run"))?;
        catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::from_reason("the job panicked"))?
    }

    fn resolve(&mut self, _: Env, output: T) -> Result<T> {
        Ok(output)
    }
}
