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

/// glibc hands each large block back to the kernel, and faults the next one in again, until it has seen a
/// larger one freed. Decoding Parquet is a sixth faster once it has.
pub fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}
