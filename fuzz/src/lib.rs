//! Each module is one target: `run` takes an input, and `seeds` gives valid ones to start from.
//!
//! A fault is a panic, even one that is caught, a failed assertion here, or too much time or memory.

mod allocator;
pub mod calls;
mod files;
pub mod gltf;
pub mod heightmap;
mod json;
pub mod manifest;
pub mod recipe;
pub mod scan;
pub mod zip;

/// Makes a program of a module, which may have its own `mutate` for a structured format.
///
/// Such a module also says whether an input `is_well_formed`. Others are run but not kept: a parser has so
/// many ways to fail that they would crowd out the inputs that get past it.
#[macro_export]
macro_rules! target {
    ($module:ident) => {
        $crate::target!(@run $module, |_| true);
    };
    (@run $module:ident, $keeps:expr) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::write_seeds_if_asked($crate::$module::seeds),
            |input: &[u8]| -> libfuzzer_sys::Corpus {
                $crate::$module::run(input);
                if $keeps(input) { libfuzzer_sys::Corpus::Keep } else { libfuzzer_sys::Corpus::Reject }
            }
        );
    };
    ($module:ident, structured) => {
        $crate::target!(@run $module, $crate::$module::is_well_formed);
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, limit: usize, seed: u32| {
            let mut random = fastrand::Rng::with_seed(seed.into());
            let mutant = if random.u8(..8) == 0 { None } else { $crate::$module::mutate(&data[..size], &mut random) };
            match mutant.filter(|mutant| mutant.len() <= limit) {
                Some(mutant) => {
                    data[..mutant.len()].copy_from_slice(&mutant);
                    mutant.len()
                }
                None => libfuzzer_sys::fuzzer_mutate(data, size, limit),
            }
        });
    };
}

/// If `GROUNDWORK_SEEDS` names a folder, writes the seeds into it and ends the program.
pub fn write_seeds_if_asked(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(folder) = std::env::var_os("GROUNDWORK_SEEDS") else { return };
    for (index, seed) in seeds().iter().enumerate() {
        std::fs::write(std::path::Path::new(&folder).join(format!("seed-{index}")), seed).unwrap();
    }
    std::process::exit(0);
}
