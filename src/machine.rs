//! Getting the most from the machine that a portable binary finds itself on.

/// Runs `work` with AVX2 and BMI2 where the processor has them. Mark the closure, and what it calls,
/// `#[inline(always)]`, so that a copy is compiled for each case.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

/// Call as a thread starts. glibc returns each large block to the kernel until it has seen a larger one freed,
/// and grows a thread's heap a few pages at a time, interrupting the other cores. Blocks that are never touched
/// cure both, and cost no memory. Decoding Parquet is a sixth faster for it.
pub fn warm_up_allocator() {
    let block = |megabytes: usize| std::hint::black_box(Vec::<u8>::with_capacity(megabytes << 20));
    drop(block(16));
    drop([block(15), block(15)]);
}
