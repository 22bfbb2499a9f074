//! The pool of threads that a run works on.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, ErrorKind, Result};

/// The scanner recurses once for each level of nesting.
const STACK_BYTES: usize = 16 << 20;
/// Remote reads spend most of their time waiting.
const LEAST_REMOTE_THREADS: usize = 8;

/// Unless the user says how many threads to start, there is one for each core.
pub fn pool(threads: Option<usize>, inputs: &[String]) -> Result<ThreadPool> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let is_remote = inputs.iter().any(|input| input.contains("://"));
    ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(if is_remote { cores.max(LEAST_REMOTE_THREADS) } else { cores }))
        .stack_size(STACK_BYTES)
        .start_handler(|_| crate::machine::warm_up_allocator())
        .build()
        .map_err(|error| Error::new(ErrorKind::Io, error))
}
